import {
  freshStatus,
  LIMITS,
  listOf,
  MASK,
  pacemakerNodeState,
  parseBoolean,
  type Finding,
  type Kept,
  type PacemakerCluster,
  type PacemakerNode,
} from '@berth/model';
import { partition } from 'es-toolkit';
import type { Files, ImportResult } from '../files';
import { readCorosync } from '../proxmox/text/corosync';
import { Report } from '../report';
import { HistoryReader } from './read/history';
import { readNodes, readNodeStatus } from './read/nodes';
import { readOptions } from './read/options';
import { Reader, refuseFile } from './read/reader';
import { readResources, RESOURCE_ELEMENTS } from './read/resources';
import { readRules } from './read/rules';
import { checkShape } from './read/shape';
import { conceal } from './secrets/conceal';
import { OPTION_SECTIONS } from './vocabulary';
import { childNamed, element, parseXml, XmlError, type Element } from './xml';

const SECTIONS = ['nodes', 'resources', 'constraints', 'tags', ...Object.values(OPTION_SECTIONS)];

export function isCib(text: string): boolean {
  const start = text.slice(0, 65_536);
  return /^\s*</.test(start) ? /<(cib|configuration)[\s>]/.test(start) : /^[ \t]*<cib[\s>]/m.test(start);
}

/** Reads one CIB, with the votes in corosync.conf if that is among the files. */
export function importPacemaker(files: Files): ImportResult<PacemakerCluster> {
  const [[cib, second], others] = partition(Object.entries(files), ([, text]) => isCib(text));
  if (second) throw refuseFile(second[0], `It is a second CIB, besides ${cib![0]}. Import one at a time.`);
  const report = new Report();
  const cluster = readCib(...cib!, report);
  for (const [file, text] of others.filter(([, text]) => text.trim())) {
    const votes = readCorosync(file, text, report);
    if (!votes)
      report.error('stray-file', 'A Pacemaker cluster is a CIB and, if you like, corosync.conf.', { file });
    if (votes?.deviceVotes) cluster.options['quorum-device-votes'] = votes.deviceVotes;
    for (const node of cluster.nodes) node.votes = votes?.nodes.get(node.name) ?? node.votes;
  }
  report.refuseIfBroken();
  return { cluster, findings: report.list() };
}

/** The output of `cibadmin --query` or `pcs cluster cib`, or its configuration section alone. */
function readCib(file: string, text: string, report: Report): PacemakerCluster {
  const cib = findCib(text, file);
  const configuration = childNamed(cib, 'configuration');
  if (!configuration) throw refuseFile(file, 'The CIB has no <configuration>.', cib.line);
  const status = childNamed(cib, 'status');
  const reader = new Reader(file, configuration, report, {
    comments: text.includes('<!--'),
    references: text.includes('id-ref'),
  });
  const section = (name: string): Element => childNamed(configuration, name) ?? element(name);
  checkSize(reader, 'nodes', section('nodes').children.length);
  checkSize(reader, 'rules', section('constraints').children.length);

  const nodes = readNodes(reader, section('nodes'));
  const resources = readResources(reader, section('resources'));
  checkSize(reader, 'resources', resources.size);
  const { rules, unread } = readRules(reader, section('constraints'));
  const strangers = status ? readStatus(reader, status, nodes, new HistoryReader(reader, resources)) : [];
  if (!status) assumeAllOnline(reader, nodes);
  for (const node of nodes) node.state = pacemakerNodeState(node);

  const rest = (children: Element[]): Kept | undefined => reader.keep(element('', {}, children), [], []).kept;
  // From the inside out, so that each comment stays near its place.
  const kept = Object.entries({
    resources: reader.keep(section('resources'), [], RESOURCE_ELEMENTS).kept,
    constraints: rest(unread),
    status: rest(strangers),
    configuration: reader.keep(configuration, [], SECTIONS).kept,
    cib: reader.keep(cib, ['have-quorum'], ['configuration', 'status']).kept,
  }).filter((entry): entry is [string, Kept] => entry[1] !== undefined);

  const plain: PacemakerCluster = {
    manager: 'pacemaker',
    options: readOptions(reader, configuration, status, cib.attributes['validate-with']),
    nodes,
    resources: [...resources.values()],
    rules,
    quorate: !status || parseBoolean(cib.attributes['have-quorum']) === true,
    kept: Object.fromEntries(kept),
  };
  checkShape(reader, plain);
  const { cluster, unknown } = conceal(plain);
  if (unknown.length > 0) report.add({ ...maskedValuesFinding(unknown), file });
  return cluster;
}

export function maskedValuesFinding(owners: string[]): Finding {
  const message = `The file has ${MASK} for values of ${listOf(owners)}. Berth does not have them, so no export will.`;
  return { severity: 'warning', code: 'masked-parameters', message };
}

function findCib(text: string, file: string): Element {
  // A paste may have the shell's prompt around it, or blank lines before its XML declaration.
  const start = Math.max(text.search(/^[ \t\ufeff]*</m), 0);
  const end = text.lastIndexOf('</cib>');
  const hasTrailer = end > 0 && !text.includes('<', end + 1);
  const body = text.slice(start, hasTrailer ? end + '</cib>'.length : undefined);
  let root: Element;
  try {
    root = parseXml(
      text.slice(0, start).replace(/[^\n]/g, '') + body.trimStart().replace(/^<\?xml.*?\?>/, ''),
    );
  } catch (error) {
    throw error instanceof XmlError ? refuseFile(file, error.message, error.line) : error;
  }
  if (root.name === 'configuration') return element('cib', {}, [root]);
  const cib = root.name === 'cib' ? root : childNamed(root, 'cib');
  if (cib) return cib;
  throw refuseFile(
    file,
    `This is <${root.name}>, not a CIB. Save the output of "cibadmin --query".`,
    root.line,
  );
}

/** Gives the nodes their status, and returns what belongs to none of them. */
function readStatus(
  reader: Reader,
  status: Element,
  nodes: PacemakerNode[],
  history: HistoryReader,
): Element[] {
  const strangers: Element[] = [];
  let rank = 0;
  for (const state of status.children.filter(({ name }) => name !== 'tickets')) {
    const { id, uname } = state.attributes;
    const node = nodes.find(({ cibId }) => cibId === id) ?? nodes.find(({ name }) => name === uname);
    if (state.name !== 'node_state' || !node || node.status) {
      strangers.push(state);
      continue;
    }
    node.status = readNodeStatus(reader, state, rank++);
    history.read(node, state);
  }
  if (rank === 0 && nodes.length > 0) {
    const message =
      'The status section is empty, so every node is offline. Bring nodes online to place resources.';
    reader.note('warning', 'empty-status', message, status);
  }
  return strangers;
}

function assumeAllOnline(reader: Reader, nodes: PacemakerNode[]): void {
  for (const [rank, node] of nodes.entries()) node.status = freshStatus(rank, true);
  reader.note(
    'info',
    'no-status',
    'There is no status section, so every node counts as online, with nothing running.',
  );
}

function checkSize(reader: Reader, what: 'nodes' | 'resources' | 'rules', count: number): void {
  if (count > LIMITS[what]) throw reader.refusal(`It has ${count} ${what}, and Berth takes ${LIMITS[what]}.`);
}
