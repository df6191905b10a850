import type { Locator, Page } from '@playwright/test';
import { median } from 'es-toolkit';

const MOST_RUNS = 5;
/** No further run starts after this long, so slow work is timed once. */
const BUDGET_MS = 1000;

/** Gives every page `painted(selector)`: the time at which the first frame with a match has been drawn. */
export function addStopwatch() {
  const painted = (selector: string) =>
    new Promise((resolve) => {
      const check = () =>
        document.querySelector(selector)
          ? setTimeout(() => resolve(performance.now()))
          : requestAnimationFrame(check);
      requestAnimationFrame(check);
    });
  Object.assign(window, { painted, boardPainted: painted('[data-resource]') });
}

/** From an event, which `act` causes, until something that matches `selector` is drawn. */
export async function timeEvent(page: Page, event: string, act: () => Promise<unknown>, selector: string) {
  await page.evaluate(`addEventListener('${event}', ({ timeStamp }) => {
    window.elapsed = painted(${JSON.stringify(selector)}).then((time) => time - timeStamp);
  }, { once: true, capture: true })`);
  await act();
  return page.evaluate<number>('elapsed');
}

export function timeClick(target: Locator, selector: string) {
  return timeEvent(target.page(), 'click', () => target.click(), selector);
}

export async function medianOf(measure: (run: number) => Promise<number>) {
  const [start, times] = [Date.now(), [] as number[]];
  while (times.length < MOST_RUNS && Date.now() - start < BUDGET_MS) times.push(await measure(times.length));
  return median(times);
}
