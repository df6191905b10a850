import { median } from 'es-toolkit';

const BUDGET_MS = 1200;
const [FEWEST_RUNS, MOST_RUNS] = [3, 300];

/**
 * The median time of some work in milliseconds, over the later half of its runs, once the code is warm.
 * Each run gets its number, to vary its input by. `prepare` is not timed.
 */
export async function measure(
  work: (run: number) => unknown,
  prepare?: (run: number) => unknown,
): Promise<number> {
  const times: number[] = [];
  const deadline = performance.now() + BUDGET_MS;
  while (times.length < FEWEST_RUNS || (times.length < MOST_RUNS && performance.now() < deadline)) {
    await prepare?.(times.length);
    const started = performance.now();
    await work(times.length);
    times.push(performance.now() - started);
  }
  return median(times.slice(Math.floor(times.length / 2)));
}

/** Times by the name of what was timed. */
export type Timings = Record<string, number>;
