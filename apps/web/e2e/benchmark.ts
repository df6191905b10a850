import type { Page } from '@playwright/test';
import { median } from 'es-toolkit';
import { workload } from '../../../bench/workloads';
import { card, expect, test, tray } from './fixtures';

const SIZES = [
  { nodes: 32, resources: 3000 },
  { nodes: 64, resources: 10_000 },
];
const RUNS = 7;

/** Gives every page `painted(test)`: the time at which the first frame that passes the test has been drawn. */
function addStopwatch() {
  const painted = (isShown: () => unknown) =>
    new Promise((resolve) => {
      const check = () =>
        isShown() ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(check);
      requestAnimationFrame(check);
    });
  Object.assign(window, { painted, boardPainted: painted(() => document.querySelector('[data-resource]')) });
}

/** Lets what the board asks for in the background, such as its verdict, come to an end. */
const rest = (page: Page) => page.waitForTimeout(1500);

async function timeOpening(page: Page, name: string) {
  await page.goto(`/clusters/${name}`);
  const time: number = await page.evaluate('boardPainted');
  await rest(page);
  return time;
}

/** From an event on an element until the tray has drawn the preview. */
function timeUntilMoves(page: Page, event: string): Promise<number> {
  return page.evaluate(`new Promise((resolve) => addEventListener('${event}', async ({ timeStamp }) => {
    const isShown = () => document.querySelector('aside[aria-busy=false] [aria-label=Moves]');
    resolve((await painted(isShown)) - timeStamp);
  }, { once: true, capture: true }))`);
}

async function timeFailure(page: Page, node: string) {
  const button = card(page, node).getByRole('button', { name: 'fails?' });
  await button.hover();
  const [time] = await Promise.all([timeUntilMoves(page, 'click'), button.click()]);
  await tray(page).getByRole('button', { name: 'Discard' }).click();
  await rest(page);
  return time;
}

async function timeRuleEdit(page: Page, name: string, resource: string, node: string) {
  await page.goto(`/clusters/${name}?edit=rule:&members=${resource}`);
  await page.getByRole('combobox', { name: 'Add a node' }).fill(node);
  const option = page.getByRole('option', { name: node });
  await option.hover();
  await rest(page);
  const [time] = await Promise.all([timeUntilMoves(page, 'click'), option.click()]);
  return time;
}

/** The gaps between frames while the board scrolls by 40 pixels in each. */
async function timeFrames(page: Page) {
  const gaps = await page.getByTestId('cards').evaluate(async (cards) => {
    const times = [];
    while (cards.scrollTop + cards.clientHeight < cards.scrollHeight - 1) {
      cards.scrollBy(0, 40);
      times.push(await new Promise(requestAnimationFrame));
    }
    cards.scrollTo(0, 0);
    return times.slice(1).map((time, index) => time - times[index]);
  });
  return gaps.sort((a, b) => a - b);
}

async function medianOf(measure: (run: number) => Promise<number>) {
  const times = [];
  for (let run = 0; run < RUNS; run++) times.push(await measure(run));
  return median(times);
}

test('the dashboard on large clusters', async ({ page, api }) => {
  await page.addInitScript(addStopwatch);
  const rows = [];
  for (const size of SIZES) {
    const name = `nodes-${size.nodes}`;
    await api.post('/clusters', { name, files: workload('proxmox', { ...size, seed: 2 }) });
    const { resources, rules, nodes } = (await api.get(`/clusters/${name}/state`)).body.cluster;
    const bound = new Set(rules.flatMap((rule) => rule.resources));
    const target = nodes.at(-1).name;
    const free = resources.filter(({ id, node, running }) => running && !bound.has(id) && node !== target);

    const opening = await medianOf(() => timeOpening(page, name));
    const frames = await timeFrames(page);
    // Seven different nodes, so that no answer is a cached one.
    const failure = await medianOf((run) => timeFailure(page, nodes[run].name));
    const edit = await medianOf((run) => timeRuleEdit(page, name, free[run].id, target));
    expect(frames.length).toBeGreaterThan(20);

    const times = [opening, median(frames), frames[Math.floor(frames.length * 0.95)], failure, edit];
    rows.push([
      `${size.nodes} x ${size.resources.toLocaleString('en')}`,
      ...times.map((time) => `${time.toFixed(0)} ms`),
    ]);
  }
  const head = [
    'Nodes x resources',
    'The board opens',
    'Scrolling: median frame',
    '95th percentile',
    'A failure: click to moves',
    'A rule edit: click to moves',
  ];
  console.log([head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n'));
});
