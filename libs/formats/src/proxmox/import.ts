import { Refusal, type Finding, type ProxmoxCluster, type ProxmoxRule } from '@berth/model';
import type { Files, ImportResult } from '../files';
import { Report } from '../report';
import { assemble } from './assemble/cluster';
import { Parts } from './parts';
import { readReply } from './replies';
import { Scanner } from './text/scan';

export function importProxmox(files: Files): ImportResult<ProxmoxCluster> {
  return assemble(scanAll(files));
}

/** A cluster from parsed replies of Proxmox's API, each under a label for findings, such as its path. */
export function importReplies(replies: Record<string, unknown>): ImportResult<ProxmoxCluster> {
  const parts = new Parts(new Report());
  for (const [file, reply] of Object.entries(replies)) {
    if (!readReply(parts, reply, { file }))
      parts.report.error('unknown-file', 'Berth cannot read this reply.', { file });
  }
  parts.report.refuseIfBroken();
  return assemble(parts);
}

/** The rules of a file that is to replace a cluster's rules.cfg, and so may hold nothing else. */
export function readRules(file: string, text: string): { rules: ProxmoxRule[]; findings: Finding[] } {
  const { rules, groups, resources, settings, nodes, guests, services, votes, report } = scanAll({
    [file]: text,
  });
  if ([groups, resources, settings, nodes, guests, services, votes].some(({ size }) => size > 0)) {
    report.error('not-rules', 'Expected HA rules and nothing else.', { file });
  }
  report.refuseIfBroken();
  return { rules: rules.items(), findings: report.list() };
}

export function isProxmoxFile(text: string): boolean {
  const scanner = new Scanner('', text, new Parts(new Report()));
  try {
    scanner.scan();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  return scanner.recognised;
}

function scanAll(files: Files): Parts {
  const parts = new Parts(new Report());
  for (const [file, text] of Object.entries(files)) new Scanner(file, text, parts).scan();
  parts.report.refuseIfBroken();
  return parts;
}
