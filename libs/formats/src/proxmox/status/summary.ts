import { stripVTControlCharacters } from 'node:util';
import type { Source } from '../../report';
import { guestId, nodeName } from '../config/values';
import type { Readings } from '../readings';

const QUORUM_LINE = /^(?:quorum (?:OK|No quorum)|full cluster state:)/;
/** Whatever follows the bracket is the master's further status, or a note of whoever pasted the line. */
const NAMED_LINE = /^(master|lrm|service)\s+(\S+)\s+\(([^)]*)(\)?)/;
const FENCING_LINE = /^fencing\s+(?:armed|standby|disarm)/;

/**
 * Reads one line of `ha-manager status`, and tells whether it was one.
 * The manager's own status says more, so a line never replaces what that has said.
 */
export function readSummaryLine(readings: Readings, pasted: string, at: Source): boolean {
  const line = stripVTControlCharacters(pasted).replace(/\s+/g, ' ');
  const [, kind, name = '', details = '', bracket] = NAMED_LINE.exec(line) ?? [];
  if (kind === undefined && !FENCING_LINE.test(line)) return QUORUM_LINE.test(line);
  if (bracket === '')
    readings.report.warn('cut-off', 'This line is cut off, so lines after it may be missing too.', at);
  if (kind === 'lrm') readNode(readings, name, details, at);
  else if (kind === 'service') readService(readings, name, details, at);
  else readShownOptions(readings, line);
  return true;
}

function readShownOptions({ shownOptions }: Readings, line: string): void {
  const [, scheduler] = /\b(static|dynamic) load CRS\b/.exec(line) ?? [];
  if (scheduler) shownOptions.scheduler = scheduler === 'static' ? 'static' : 'dynamic';
  if (/(?: - |^fencing\s+)disarm(?:ed|ing)\b/.test(line))
    shownOptions.disarm = line.includes('resource mode: ignore') ? 'ignore' : 'freeze';
}

function readNode(readings: Readings, name: string, details: string, at: Source): void {
  const { managedNodes, localManagers, report } = readings;
  if (!nodeName.read(name))
    return report.error('invalid-entry', `A node's name must be ${nodeName.expected}.`, at);
  const silent = /dead\?|unable to read/.test(details);
  if (!localManagers.has(name)) localManagers.set(name, { mode: /(\w+) mode\b/.exec(details)?.[1], silent });
  if (!managedNodes.get(name))
    managedNodes.set(name, { state: silent ? 'offline' : 'online', fenced: false }, at);
}

function readService({ services, report }: Readings, id: string, details: string, at: Source): void {
  const [node = '', state = ''] = details.split(',', 2).map((part) => part.trim());
  // Dashes stand for the node of a guest that no longer exists.
  if (node === '---') return;
  if (!guestId.read(id) || !nodeName.read(node) || state === '') {
    return report.error('invalid-entry', 'Expected a line such as "service vm:100 (pve1, started)".', at);
  }
  if (!services.get(id)) services.set(id, { node, state, confirmed: state === 'started' }, at);
}
