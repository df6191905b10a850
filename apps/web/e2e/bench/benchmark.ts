import { workload } from '../../../../bench/workloads';
import { test } from '../fixtures';
import { addStopwatch, medianOf } from './stopwatch';
import { Visit } from './visit';

const MANAGERS = { proxmox: 'Proxmox', pacemaker: 'Pacemaker' };
const SIZES = [
  { nodes: 3, resources: 30 },
  { nodes: 32, resources: 3000 },
  { nodes: 64, resources: 10_000 },
];

/** In this order, since each starts on the page that the one before ends on. */
async function timeEverything(visit: Visit, files: Record<string, string>) {
  const imported = await medianOf(() => visit.import(files));
  await visit.learn();
  return {
    Import: imported,
    'The board opens': await medianOf(() => visit.openBoard()),
    'A frame while scrolling, 95th percentile': await visit.scroll(),
    'A node fails': await medianOf((run) => visit.failNode(run)),
    'A rule is edited': await medianOf((run) => visit.editRule(run)),
    'The list of resources': await medianOf(() => visit.openTab('Resources', 'tbody tr')),
    'A motion check': await medianOf((run) => visit.checkMotion(run)),
    Export: await medianOf(() => visit.export()),
    Scores: await medianOf(() => visit.openTab('Scores', 'table[aria-busy=false] td[data-verdict]')),
    'Every single failure': await medianOf(() => visit.openTab('Resilience')),
    Advice: await medianOf(() => visit.openTab('Advice')),
    Rescue: await medianOf((run) => visit.rescue(run)),
    'A move is applied': await medianOf((run) => visit.write(run)),
  };
}

test('the dashboard, in milliseconds from the click to the drawn answer', async ({ page, api }) => {
  await page.addInitScript(addStopwatch);
  const columns = new Map<string, Record<string, number>>();
  for (const manager of ['proxmox', 'pacemaker'] as const) {
    for (const size of SIZES) {
      const visit = new Visit(page, api, manager, `${manager}-${size.nodes}`);
      const title = `${MANAGERS[manager]} ${size.nodes} x ${size.resources.toLocaleString('en')}`;
      columns.set(title, await timeEverything(visit, workload(manager, { ...size, seed: 2 })));
      await visit.remove();
    }
  }
  await page.goto('/');

  const timings = [...columns.values()];
  const head = ['Milliseconds', ...columns.keys()];
  const rows = Object.keys(timings[0]).map((name) => [
    name,
    ...timings.map((column) => Math.round(column[name]).toLocaleString('en')),
  ]);
  console.log([head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n'));
});
