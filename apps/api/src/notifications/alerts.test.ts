import { expect, test } from 'vitest';
import { newsOf } from './alerts';

const [SECOND, MINUTE, START] = [1000, 60_000, Date.UTC(2027, 0, 1)];

/** Gives a function that checks a cluster some time later, and says what is announced. */
function watch(kind) {
  let [announced, now] = [{}, START];
  return (later: number, alert = {}) => {
    const result = newsOf(
      announced,
      { [kind]: { level: 0, subjects: [], message: 'now', ...alert } } as never,
      (now += later),
    );
    announced = JSON.parse(JSON.stringify(result.announced));
    return result.news.map(({ trend, message }) => `${trend}: ${message}`).join();
  };
}

test('each worsening is told at once, and an improvement once it has lasted', () => {
  const check = watch('verdict');
  expect([check(0), check(1, { level: 2 }), check(1, { level: 2 }), check(1, { level: 3 })]).toEqual([
    '',
    'worse: now',
    '',
    'worse: now',
  ]);
  expect([check(1), check(29 * SECOND), check(SECOND), check(MINUTE)]).toEqual(['', '', 'better: now', '']);
});

test.each([
  [10 * SECOND, 1],
  [2 * MINUTE, 5],
])('a cluster that flaps every %d ms for a day makes %d messages', (period, count) => {
  const check = watch('verdict');
  const messages = [];
  for (let time = 0; time < 24 * 60 * MINUTE; time += 10 * SECOND)
    messages.push(check(10 * SECOND, { level: Math.floor(time / period) % 2 ? 0 : 1 }));
  expect(messages.filter(Boolean)).toHaveLength(count);
  expect(messages.filter(Boolean).at(-1)).toBe('worse: now');
  expect([check(0), check(30 * MINUTE)].join('')).toBe('better: now');
});

test('a further resource is news, though another has recovered', () => {
  const check = watch('resources');
  check(0, { subjects: ['vm:100'] });
  expect(check(1, { subjects: ['vm:101'] })).toBe('worse: now');
  check(0, { subjects: ['vm:101'] });
  expect(check(MINUTE, { subjects: ['vm:101'] })).toBe('better: No longer in trouble: vm:100.');
});

test('each missed prediction is told once, and none recovers', () => {
  const check = watch('prediction');
  const missed = (id) => check(MINUTE, { subjects: [id] });
  expect([missed('a'), missed('a'), missed('b'), check(MINUTE), check(MINUTE)]).toEqual([
    'worse: now',
    '',
    'worse: now',
    '',
    '',
  ]);
});
