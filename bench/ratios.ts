import { timeSteps } from './engine';
import { timeHttp, type Request } from './http';
import type { Timings } from './measure';
import { timePeer, timePreview } from './processes';
import type { WithServer } from './server';
import type { Subject } from './subject';
import { figure, printTable } from './table';
import type { Kind } from './workloads';

/** Milliseconds at 32 x 3,000, from one run of pve-ha-manager 5.2.0 and crm_simulate 2.1.5 on one machine. */
const RECORDED = { nodeFails: 273, ruleAdded: 780, crmSimulate: 6300 };

/** The work, the real manager's time, Berth's, and how many times faster Berth is meant to be. */
type Row = [work: string, peer: number, berth: number | undefined, target: number];

/** Planning has no peer, so its targets are in milliseconds. */
const PLANNING: [Kind, Request, target: number][] = [
  ['proxmox', 'Advice', 100],
  ['proxmox-hardware', 'Advice', 100],
  ['pacemaker', 'A rolling update', 500],
  ['pacemaker', 'All pairs of failures', 1000],
  ['pacemaker', "A draft's effect on resilience", 200],
];

/** The Proxmox manager's recorded times are scaled by how `crm_simulate` does here against its own. */
export async function printRatios(
  scratch: string,
  withServer: WithServer,
  subjectOf: (kind: Kind) => Subject,
): Promise<void> {
  const planning: string[][] = [];
  const overHttp = async (kind: Kind, requests: Request[]): Promise<Timings> => {
    const plans = PLANNING.filter(([planned]) => planned === kind);
    const wanted = [...requests, ...plans.map(([, request]) => request)];
    const times = await withServer((server) => timeHttp(server, subjectOf(kind), wanted));
    for (const [, request, target] of plans)
      planning.push([`${kind}: ${request}`, figure(times[request]!), figure(target)]);
    return times;
  };

  const crmSimulate = await timePeer(scratch, subjectOf('pacemaker'));
  const scale = crmSimulate / RECORDED.crmSimulate;
  const [nodeFails, ruleAdded] = [RECORDED.nodeFails * scale, RECORDED.ruleAdded * scale];
  const proxmoxRows = async (kind: Kind, name: string): Promise<Row[]> => {
    const engine = await timeSteps(subjectOf(kind));
    const http = await overHttp(kind, ['A node fails', 'A rule is added', 'All single failures']);
    return [
      [`${name}, a node fails, in the engine`, nodeFails, engine['A node fails'], 1000],
      [`${name}, a rule is added, in the engine`, ruleAdded, engine['A rule is added'], 1000],
      [`${name}, a node fails, over HTTP`, nodeFails, http['A node fails'], 150],
      [`${name}, a rule is added, over HTTP`, ruleAdded, http['A rule is added'], 400],
      [`${name}, all 32 single failures, over HTTP`, 32 * nodeFails, http['All single failures'], 1000],
    ];
  };
  const rows = [
    ...(await proxmoxRows('proxmox', 'Proxmox')),
    ...(await proxmoxRows('proxmox-hardware', 'Proxmox with hardware')),
  ];
  const http = await overHttp('pacemaker', [
    'A node fails',
    'All single failures',
    "One node's maintenance",
    'Import, then a node fails',
  ]);
  rows.push(
    ['Pacemaker, a node fails, over HTTP', crmSimulate, http['A node fails'], 1000],
    ['Pacemaker, all 32 single failures, over HTTP', 32 * crmSimulate, http['All single failures'], 2000],
    ["Pacemaker, one node's maintenance, over HTTP", 2 * crmSimulate, http["One node's maintenance"], 80],
    ['Pacemaker, import and preview over HTTP', crmSimulate, http['Import, then a node fails'], 50],
    [
      'Pacemaker, the whole `berth preview` process',
      crmSimulate,
      await timePreview(scratch, subjectOf('pacemaker')),
      20,
    ],
  );

  printTable(
    'Against the real managers, at 32 x 3,000',
    ['Work', 'Manager, ms', 'Berth, ms', 'Times faster', 'Target'],
    rows.map(([work, peer, berth = NaN, target]) => [
      work,
      ...[peer, berth, peer / berth, target].map(figure),
    ]),
  );
  printTable('Planning over HTTP, at 32 x 3,000', ['Work', 'Berth, ms', 'Target, ms'], planning);
}
