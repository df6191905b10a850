import type { Source } from '../../report';
import { guestId, nodeName } from '../config/values';
import type { Parts } from '../parts';
import { warnOfDisarm } from './manager';

const SUMMARY_LINE =
  /^(?:quorum (?:OK|No quorum)|full cluster state:|(master|lrm|service|fencing)\s+(?:(\S+)\s+)?\((.*)\)$)/;

/**
 * Reads one line of `ha-manager status`, and tells whether it was one.
 * The manager's own status says more, so a line never replaces what that has said.
 */
export function readSummaryLine(parts: Parts, line: string, at: Source): boolean {
  const [matched, kind, name = '', details = ''] = SUMMARY_LINE.exec(line) ?? [];
  if (kind === 'lrm' && name !== '') readNode(parts, name, details, at);
  if (kind === 'service') readService(parts, name, details, at);
  if (kind === 'fencing' && name.startsWith('disarm')) warnOfDisarm(parts, at);
  return matched !== undefined;
}

function readNode({ managedNodes, report }: Parts, name: string, details: string, at: Source): void {
  if (!nodeName.read(name))
    return report.error('invalid-entry', `A node's name must be ${nodeName.expected}.`, at);
  if (managedNodes.get(name)) return;
  const silent = /dead\?|unable to read/.test(details);
  const state = silent ? 'offline' : details.includes('maintenance mode') ? 'maintenance' : 'online';
  managedNodes.set(name, { state, fenced: false }, at);
}

function readService({ services, report }: Parts, id: string, details: string, at: Source): void {
  const [node = '', state = ''] = details.split(',', 2).map((part) => part.trim());
  // Dashes stand for the node of a guest that no longer exists.
  if (node === '---') return;
  if (!guestId.read(id) || !nodeName.read(node) || state === '') {
    return report.error('invalid-entry', 'Expected a line such as "service vm:100 (pve1, started)".', at);
  }
  if (!services.get(id)) services.set(id, { node, state, confirmed: state === 'started' }, at);
}
