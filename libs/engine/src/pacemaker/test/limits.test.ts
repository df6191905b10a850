import { seeded } from '@berth/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judgeDate } from '../conditions/calendar';
import { cluster, primitive, rule, step, where } from './sketch';

const DAY = 86_400_000;
const aRange = (min, max) =>
  fc
    .tuple(fc.integer({ min, max }), fc.integer({ min, max }), fc.nat(3))
    .map(([a, b, form]) => [`${a}`, `${a}-${b}`, `${a}-`, `-${b}`][form]);

test('a calendar holds, or does not, right up to the time that it names', () => {
  const aCalendar = fc.record(
    {
      years: aRange(2028, 2032),
      weekyears: aRange(2028, 2032),
      months: aRange(0, 13),
      weekdays: aRange(0, 8),
    },
    { requiredKeys: [] },
  );
  const property = fc.property(aCalendar, fc.nat(700), fc.nat(1500), (calendar, day, later) => {
    const judge = (time) => judgeDate({ test: 'date', operation: 'date_spec', calendar }, time);
    const now = Date.UTC(2029, 5) + day * DAY;
    const { holds, until } = judge(now);
    expect(judge(Math.min(now + later * DAY, until - 1000)).holds).toBe(holds);
    if (until < Infinity) expect(judge(until).holds).toBe(!holds);
  });
  fc.assert(property, seeded(150));
});

test('a date test that has been judged is judged anew for an earlier or a later time', () => {
  const date = { test: 'date', operation: 'date_spec', calendar: { years: '2030' } } as const;
  const holdsIn = (year) => judgeDate(date, Date.UTC(year, 5)).holds;
  expect([2031, 2030, 2029, 2030, 2031].map(holdsIn)).toEqual([false, true, false, true, false]);
});

test.each(['.{1000}'.repeat(584), '(abcdefghijklmnop){1000}'])(
  'a pattern that is huge once its repeats are written out is refused',
  (pattern) => {
    const onC = (text) =>
      step(cluster(primitive('web01')), [
        rule('scored-location', 'big', { pattern: text, node: 'c', score: 1 }),
      ]);
    expect(() => onC(pattern)).toThrow('With its repeats written out');
    expect(where(onC('^[a-z]{1,255}[0-9]{2}$').next)).toEqual({ web01: 'c' });
  },
);
