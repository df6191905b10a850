import { setTimeout as sleep } from 'node:timers/promises';
import { importFiles, type Files } from '@berth/formats';
import type { Change } from '@berth/model';
import { mapValues } from 'es-toolkit';
import type { Server, WithServer } from './server';
import { figure, printTable } from './table';
import { workload, type Kind } from './workloads';

const MB = 2 ** 20;
const SIZES = [
  [128, 30_000],
  [256, 50_000],
] as const;

/** Brings the larger CIB past 50 MB. */
const withDescriptions = (text: string): string =>
  text.replaceAll('<primitive ', `<primitive description="${'word '.repeat(64)}" `);

/** Times heavy requests at the stated limits, and how long each makes a small cluster's users wait. */
export async function printLimits(withServer: WithServer, seed: number): Promise<void> {
  for (const kind of ['proxmox', 'pacemaker'] satisfies Kind[]) {
    for (const [nodes, resources] of SIZES) {
      const filesOf = (seed: number): Files =>
        mapValues(workload(kind, { nodes, resources, seed }), withDescriptions);
      const files = filesOf(seed);
      const rows = await withServer((server) => timeHeavyRequests(server, files, filesOf(seed + 1)));
      const megabytes = figure(Object.values(files).join('').length / MB);
      const head = ['', 'ms', 'Slowest small read, ms', 'Slowest small write, ms', 'Peak memory so far, MB'];
      printTable(`${kind}, ${nodes} x ${figure(resources)}, ${megabytes} MB of files`, head, rows);
    }
  }
}

async function timeHeavyRequests(server: Server, files: Files, otherFiles: Files): Promise<string[][]> {
  const changes = [{ op: 'set-node-state', node: 'node002', state: 'offline' }];
  const ids = importFiles(files).cluster.resources.map(({ id }) => id);
  const comment = (resource: string): Change => ({
    op: 'set-resource',
    resource,
    settings: { comment: 'New.' },
  });
  const requests: [string, ...Parameters<Server['call']>][] = [
    ['Import', 'POST', '', { name: 'heavy', files }],
    ['Read the state', 'GET', '/heavy/state'],
    ['Preview a node failure', 'POST', '/heavy/preview', { steps: [{ changes }] }],
    ['Write it', 'POST', '/heavy/changes', { changes }],
    ['Draft its undo', 'GET', '/heavy/history/2/undo'],
    ['Try its single failures for 2 s', 'GET', '/heavy/resilience?timeLimit=2'],
    ['Export', 'GET', '/heavy/export'],
    ['Change every resource', 'POST', '/heavy/changes', { changes: ids.map(comment) }],
    ['Draft the undo of that', 'GET', '/heavy/history/3/undo'],
    ['Import another cluster over it', 'PUT', '/heavy/files', { files: otherFiles }],
    ['Delete', 'DELETE', '/heavy'],
  ];
  const smallRead = (): Promise<string> => server.call('GET', '/small/state');
  const smallWrite = (): Promise<string> => server.call('POST', '/small/changes', { changes: [] });

  await server.call('POST', '', { name: 'small', example: 'proxmox-9-rules' });
  const rows: string[][] = [];
  for (const [title, ...request] of requests) {
    const heavy = timed(() => server.call(...request));
    const times = await Promise.all([
      heavy,
      slowestDuring(heavy, smallRead),
      slowestDuring(heavy, smallWrite),
    ]);
    rows.push([title, ...[...times, server.megabytes('VmHWM')].map(figure)]);
  }
  await server.call('DELETE', '/small');
  return rows;
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

async function slowestDuring(heavy: Promise<unknown>, light: () => Promise<unknown>): Promise<number> {
  const times = [await timed(light)];
  while (await Promise.race([heavy.then(() => false), sleep(20, true)])) times.push(await timed(light));
  return Math.max(...times);
}
