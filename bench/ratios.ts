import type { Timings } from './measure';
import { figure, printTable } from './table';

/** Milliseconds at 32 x 3,000, from one run of pve-ha-manager 5.2.0 and crm_simulate 2.1.5 on one machine. */
const RECORDED = { nodeFails: 273, ruleAdded: 780, crmSimulate: 6300 };

export interface Reference {
  crmSimulate: number;
  proxmoxEngine: Timings;
  proxmoxHttp: Timings;
  pacemakerHttp: Timings;
  pacemakerCommand: number;
}

/** The Proxmox manager's recorded times are scaled by how `crm_simulate` does here against its own. */
export function printRatios({
  crmSimulate,
  proxmoxEngine,
  proxmoxHttp,
  pacemakerHttp,
  pacemakerCommand,
}: Reference): void {
  const scale = crmSimulate / RECORDED.crmSimulate;
  const [nodeFails, ruleAdded] = [RECORDED.nodeFails * scale, RECORDED.ruleAdded * scale];
  const rows: [work: string, peer: number, berth: number | undefined, target: number][] = [
    ['Proxmox, a node fails, in the engine', nodeFails, proxmoxEngine['A node fails'], 300],
    ['Proxmox, a rule is added, in the engine', ruleAdded, proxmoxEngine['A rule is added'], 300],
    ['Proxmox, a node fails, over HTTP', nodeFails, proxmoxHttp['A node fails'], 50],
    ['Proxmox, a rule is added, over HTTP', ruleAdded, proxmoxHttp['A rule is added'], 100],
    ['Proxmox, all 32 single failures, over HTTP', 32 * nodeFails, proxmoxHttp['All single failures'], 160],
    ['Pacemaker, a node fails, over HTTP', crmSimulate, pacemakerHttp['A node fails'], 200],
    ['Pacemaker, import and preview over HTTP', crmSimulate, pacemakerHttp['Import, then a node fails'], 10],
    ['Pacemaker, the whole `berth preview` process', crmSimulate, pacemakerCommand, 10],
  ];
  printTable(
    'Against the real managers, at 32 x 3,000',
    ['Work', 'Manager, ms', 'Berth, ms', 'Times faster', 'Target'],
    rows.map(([work, peer, berth = NaN, target]) => [
      work,
      ...[peer, berth, peer / berth, target].map(figure),
    ]),
  );
}
