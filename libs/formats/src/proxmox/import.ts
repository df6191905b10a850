import { listOf, Refusal, type Finding, type ProxmoxCluster, type ProxmoxRule } from '@berth/model';
import type { Files, ImportResult, ReimportOptions } from '../files';
import { checkText } from '../input/text';
import { Report } from '../report';
import { assemble } from './assemble/cluster';
import { withExportedFacts } from './export/facts';
import { withFacts } from './facts/apply';
import { vmidOf, type Facts } from './facts/facts';
import { sourceOfReply } from './facts/sources';
import { Readings } from './readings';
import { readReply } from './replies';
import { Scanner } from './scanner';

type Replies = Record<string, unknown>;

export function importProxmox(files: Files): ImportResult<ProxmoxCluster> {
  return assemble(scanAll(files));
}

/** Files that tell of nothing but hardware add to the stored cluster. Any others replace it, but for what only it knows. */
export function reimportProxmox(
  files: Files,
  stored: ProxmoxCluster,
  { hardwareOnly }: ReimportOptions,
): ImportResult<ProxmoxCluster> {
  const readings = scanAll(files);
  const { facts, exported, report } = readings;
  if (!hardwareOnly && (readings.hasMoreThanHardware || (facts.isEmpty && !exported))) {
    const { cluster } = assemble(readings, stored);
    if (!exported) reportKeptHardware(cluster, facts, report);
    return { cluster, findings: report.list() };
  }
  if (facts.isEmpty && !exported) report.refuse('no-hardware', 'These files say nothing of hardware.');
  report.info('hardware-only', 'Berth takes the hardware from these files, and leaves the rest as it is.');
  const cluster = withFacts(exported ? withExportedFacts(stored, exported) : stored, facts, report);
  reportMovedGuests(cluster, facts, report);
  return { cluster, findings: report.list() };
}

function reportKeptHardware({ resources, guests }: ProxmoxCluster, facts: Facts, report: Report): void {
  const ids = [...resources, ...guests].filter(
    ({ id, hardware }) => hardware && !facts.guests.has(vmidOf(id)),
  );
  if (ids.length === 0) return;
  const names = listOf(ids.map(({ id }) => id));
  report.info('kept-hardware', `No file gives the hardware of ${names}, so Berth keeps what it read before.`);
}

function reportMovedGuests({ resources, guests }: ProxmoxCluster, facts: Facts, report: Report): void {
  const moved = [...resources, ...guests].filter(
    ({ id, node }) => (facts.guests.get(vmidOf(id))?.node ?? node) !== node,
  );
  if (moved.length === 0) return;
  const message = `The files have ${listOf(moved.map(({ id }) => id))} on other nodes than Berth does, and so their local disks and devices.`;
  report.warn('different-moments', message);
}

/** A cluster from parsed replies of Proxmox's API, by their paths. Hardware that they leave out is kept from `stored`. */
export function importReplies(replies: Replies, stored?: ProxmoxCluster): ImportResult<ProxmoxCluster> {
  return assemble(readReplies(replies), stored);
}

/** The cluster with what some replies say of its hardware, and otherwise as it is. */
export function withFactReplies(cluster: ProxmoxCluster, replies: Replies): ImportResult<ProxmoxCluster> {
  const { facts, report } = readReplies(replies);
  return { cluster: withFacts(cluster, facts, report), findings: report.list() };
}

function readReplies(replies: Replies): Readings {
  const readings = new Readings(new Report());
  for (const [file, reply] of Object.entries(replies)) {
    if (!readReply(readings, reply, { file }, sourceOfReply(file)))
      readings.report.error('unknown-file', 'Berth cannot read this reply.', { file });
  }
  readings.report.refuseIfBroken();
  return readings;
}

/** The rules of a file that is to replace a cluster's rules.cfg, and so may hold nothing else. */
export function readRules(file: string, text: string): { rules: ProxmoxRule[]; findings: Finding[] } {
  const readings = new Readings(new Report());
  const { rules, groups, resources, settings, nodes, guests, services, votes, facts, report } = readings;
  checkText(file, text, report);
  report.refuseIfBroken();
  new Scanner(file, text, readings).scan();
  const others = [groups, resources, settings, nodes, guests, services, votes];
  if (others.some(({ size }) => size > 0) || !facts.isEmpty) {
    report.error('not-rules', 'Expected HA rules and nothing else.', { file });
  }
  report.refuseIfBroken();
  return { rules: rules.items(), findings: report.list() };
}

export function isProxmoxFile(text: string): boolean {
  const scanner = new Scanner('', text, new Readings(new Report()));
  try {
    scanner.scan();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  return scanner.recognised;
}

function scanAll(files: Files): Readings {
  const readings = new Readings(new Report());
  for (const [file, text] of Object.entries(files)) new Scanner(file, text, readings).scan();
  readings.report.refuseIfBroken();
  return readings;
}
