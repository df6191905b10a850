import { seeded } from '@berth/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JsonGauge } from './json-gauge';

const childrenOf = (value: unknown) =>
  typeof value === 'object' && value ? Object.values(value) : undefined;

function depthOf(value: unknown): number {
  const children = childrenOf(value);
  return children ? 1 + Math.max(0, ...children.map(depthOf)) : 0;
}

function valuesIn(value: unknown): number {
  const children = childrenOf(value);
  return children?.reduce((sum, child) => sum + valuesIn(child), Math.max(1, children.length)) ?? 0;
}

test('measures any JSON alike, wherever it is cut into chunks', () => {
  const json = fc.jsonValue({ stringUnit: fc.constantFrom('"', '\\', ',', '[', '}', 'é') });
  fc.assert(
    fc.property(json, fc.nat(60), (value, cut) => {
      const bytes = Buffer.from(JSON.stringify(value));
      const gauge = new JsonGauge();
      gauge.read(bytes.subarray(0, cut));
      gauge.read(bytes.subarray(cut));
      expect(gauge).toMatchObject({ deepest: depthOf(value), values: valuesIn(value) });
    }),
    seeded(300),
  );
});
