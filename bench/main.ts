import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { timeEngine, timeSteps, timeSweep } from './engine';
import { previewsPerSecond, timeHttp } from './http';
import { printLimits } from './limits';
import type { Timings } from './measure';
import { timeCheck, timePreview } from './processes';
import { printRatios } from './ratios';
import { printRefusals } from './refusals';
import { Server } from './server';
import { Subject } from './subject';
import { figure, printColumns, printTable } from './table';
import type { Kind, Shape } from './workloads';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: 'string', default: '1' }, 'database-url': { type: 'string' } },
});
const scratch = mkdtempSync(join(tmpdir(), 'berth-bench-'));
const dataDir = join(scratch, 'data');

const SIZES = [
  [3, 30],
  [32, 3000],
  [64, 10_000],
] as const;
const MANAGERS = ['proxmox', 'pacemaker'] as const;
const SHAPES: [Kind, Shape][] = [
  ['proxmox-hardware', 'mixed'],
  ['proxmox-static', 'mixed'],
  ['proxmox-dynamic', 'mixed'],
  ['proxmox', 'one-huge-rule'],
  ['proxmox', 'rule-each'],
  ['proxmox', 'chains'],
  ['pacemaker', 'rule-each'],
  ['pacemaker', 'chains'],
  ['pacemaker', 'clones'],
];

const subject = (kind: Kind, nodes: number, resources: number, shape?: Shape): Subject =>
  new Subject(kind, { nodes, resources, shape, seed: Number(options.seed) });

async function withServer<Result>(
  use: (server: Server) => Promise<Result>,
  databaseUrl?: string,
): Promise<Result> {
  const server = await Server.start(dataDir, databaseUrl);
  return use(server).finally(() => server.stop());
}

async function bySize(title: string, time: (subject: Subject) => Promise<Timings>): Promise<void> {
  const columns = new Map<string, Timings>();
  for (const kind of MANAGERS) {
    for (const [nodes, resources] of SIZES) {
      const item = subject(kind, nodes, resources);
      columns.set(`${kind} ${item.size}`, await time(item));
    }
  }
  printColumns(`${title}, in ms`, columns);
}

const PARTS: Record<string, () => Promise<void>> = {
  ratios: () => printRatios(scratch, withServer, (kind) => subject(kind, 32, 3000)),

  engine: () => bySize('The engine', timeEngine),

  async shapes() {
    const rows: string[][] = [];
    for (const [kind, shape] of SHAPES) {
      const times: number[] = [];
      for (const [nodes, resources] of SIZES.slice(1)) {
        times.push(...Object.values(await timeSteps(subject(kind, nodes, resources, shape))));
      }
      times.push(await timeSweep(subject(kind, 32, 3000, shape), 2));
      rows.push([`${kind}, ${shape}`, ...times.map(figure)]);
    }
    const head = ['32 x 3,000', '64 x 10,000'].flatMap((size) => [
      `${size}: a node fails`,
      'a rule is added',
    ]);
    printTable('Other shapes in the engine, in ms', ['', ...head, '32 x 3,000: all pairs'], rows);
  },

  async http() {
    const url = options['database-url'];
    await withServer((server) => bySize('HTTP, embedded database', (item) => timeHttp(server, item)));
    if (url)
      await withServer((server) => bySize('HTTP, PostgreSQL server', (item) => timeHttp(server, item)), url);
  },

  command: () =>
    bySize('The command', async (item) => ({
      '`berth preview`': await timePreview(scratch, item),
      '`berth check --survive 1`': await timeCheck(scratch, item),
    })),

  limits: () => printLimits(withServer, Number(options.seed)),

  refusals: () => withServer(printRefusals),

  async process() {
    const large = subject('proxmox', 64, 10_000);
    await withServer((server) => server.call('POST', '', { name: 'large', files: large.files }));
    const started = performance.now();
    const rows = await withServer(async (server): Promise<[string, number][]> => {
      const startMs = performance.now() - started;
      await server.call('GET', '/large/state');
      return [
        ['A warm start, ms', startMs],
        ['Resident with 64 x 10,000 loaded, MB', server.megabytes('VmRSS')],
        [
          'Previews a second at 16 x 1,000, 20 clients',
          await previewsPerSecond(server, subject('proxmox', 16, 1000)),
        ],
        ['Peak memory over all of that, MB', server.megabytes('VmHWM')],
      ];
    });
    printTable(
      'The server process',
      ['', 'Measured'],
      rows.map(([name, value]) => [name, figure(value)]),
    );
  },
};

try {
  for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
    const part = PARTS[name];
    if (!part) throw new Error(`The parts are ${Object.keys(PARTS).join(', ')}.`);
    await part();
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
