import { expect, test } from 'vitest';
import { RateLimiter } from './rate-limiter';

test('each key has its own allowance, which returns the next second', () => {
  const limiter = new RateLimiter(2);
  expect([0, 1, 999].map((now) => limiter.admits('a', now))).toEqual([true, true, false]);
  expect(limiter.admits('b', 999)).toBe(true);
  expect(limiter.admits('a', 1000)).toBe(true);
});
