import { text } from 'node:stream/consumers';
import { seeded } from '@berth/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseInSlices, stringifyInSlices, toJson } from './sliced-json';

const many = (item, count) => Array.from({ length: count }, (_, i) => ({ i, item, name: 'née 😀 "x"' }));
const aValue = fc
  .tuple(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(0, 1, 500, 501, 4000))
  .map(([item, count]) => ({
    item,
    absent: undefined,
    inner: {
      list: many(item, count),
      few: [undefined, many(item, count)],
      record: Object.fromEntries(many(item, count).map((one) => [`k${one.i}`, one])),
    },
  }));

test('slices join to what JSON.stringify gives, and parse to what JSON.parse gives', () =>
  fc.assert(
    fc.asyncProperty(aValue, async (value) => {
      const whole = JSON.stringify(value);
      expect(await text(stringifyInSlices(value))).toBe(whole);
      expect(JSON.stringify(await parseInSlices(toJson(value)))).toBe(whole);
    }),
    seeded(25),
  ));
