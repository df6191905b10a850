import { LIMITS, type ProxmoxCluster } from '@berth/model';
import { quote, type Report, type Source } from '../../report';
import { mismatch } from '../config/section';
import { flag, nodeName, wholeNumber, type Syntax } from '../config/values';
import { Cursor } from './cursor';

/** What corosync.conf says about quorum. */
export interface Votes {
  nodes: Map<string, number>;
  deviceVotes: number;
  twoNode: boolean;
}

export interface Block {
  name: string;
  at: Source;
  values: Map<string, { text: string; at: Source }>;
  blocks: Block[];
}

export const BLOCK_START = /^(\w+)\s*\{$/;

const UNMODELLED = ['last_man_standing', 'auto_tie_breaker', 'expected_votes'];
const MOST_BLOCKS = 4 * LIMITS.nodes;
const voteCount = wholeNumber(1000);

/** Adds the block that opens on the current line to the top-level blocks of its file. */
export function addBlock(blocks: Block[], cursor: Cursor, report: Report): void {
  const block = readBlock(cursor, report);
  if (block.name !== 'nodelist' && block.name !== 'quorum') return;
  if (blocks.some(({ name }) => name === block.name)) {
    report.error(
      'invalid-corosync',
      `There is a second "${block.name}". Give one corosync.conf only.`,
      block.at,
    );
  }
  blocks.push(block);
}

/** Reads the block that opens on the current line, and leaves the cursor on the line that closes it. */
function readBlock(cursor: Cursor, report: Report): Block {
  const open = (line: string): Block => ({
    name: line.slice(0, -1).trim(),
    at: cursor.at,
    values: new Map(),
    blocks: [],
  });
  const outer = open(cursor.line.trim());
  const path = [outer];
  let count = 0;
  while (path.length > 0 && cursor.advance()) {
    const [line, inner] = [cursor.line.trim(), path.at(-1)!];
    const colon = line.indexOf(':');
    if (line === '' || line.startsWith('#')) continue;
    if (line === '}') path.pop();
    else if (BLOCK_START.test(line)) {
      if (++count > MOST_BLOCKS)
        report.refuse('past-limit', `Berth takes at most ${LIMITS.nodes} nodes.`, cursor.at);
      path.push(open(line));
      inner.blocks.push(path.at(-1)!);
    } else if (colon > 0)
      inner.values.set(line.slice(0, colon).trim(), { text: line.slice(colon + 1).trim(), at: cursor.at });
    else report.error('invalid-corosync', 'Expected "key: value", "name {" or "}".', cursor.at);
  }
  if (path.length > 0)
    report.error('invalid-corosync', `The block ${quote(outer.name)} is never closed.`, outer.at);
  return outer;
}

/** Undefined if the blocks hold neither a node list nor quorum settings. */
export function votesIn(blocks: Block[], report: Report): Votes | undefined {
  const named = (name: string, among: Block[] = []): Block | undefined =>
    among.find((block) => block.name === name);
  const value = <Value>(block: Block | undefined, key: string, syntax: Syntax<Value>): Value | undefined => {
    const { text, at } = block?.values.get(key) ?? {};
    const read = text === undefined ? undefined : syntax.read(text);
    if (text !== undefined && read === undefined)
      report.error('invalid-corosync', `${mismatch(key, text, syntax)}.`, at);
    return read;
  };
  const [nodelist, quorum] = [named('nodelist', blocks), named('quorum', blocks)];
  if (!nodelist && !quorum) return undefined;

  const nodes = new Map<string, number>();
  for (const node of nodelist?.blocks ?? []) {
    const name = value(node, node.values.has('name') ? 'name' : 'ring0_addr', nodeName);
    if (name !== undefined) nodes.set(name, value(node, 'quorum_votes', voteCount) ?? 1);
    else report.error('invalid-corosync', 'This node has no valid "name".', node.at);
  }
  for (const key of UNMODELLED) {
    const { text = '0', at } = quorum?.values.get(key) ?? {};
    if (text !== '0')
      report.warn('quorum-setting', `Berth does not model "${key}", so it may misjudge quorum.`, at);
  }
  const device = named('device', quorum?.blocks);
  const lastManStanding = named('net', device?.blocks)?.values.get('algorithm')?.text === 'lms';
  const usualVotes = lastManStanding ? Math.max(nodes.size - 1, 1) : 1;
  const deviceVotes = device ? (value(device, 'votes', voteCount) ?? usualVotes) : 0;
  return { nodes, deviceVotes, twoNode: value(quorum, 'two_node', flag) ?? false };
}

/** The votes in a text that is corosync.conf and nothing else. */
export function readCorosync(file: string, text: string, report: Report): Votes | undefined {
  const cursor = new Cursor(file, text);
  const blocks: Block[] = [];
  while (cursor.advance()) if (BLOCK_START.test(cursor.line.trim())) addBlock(blocks, cursor, report);
  return votesIn(blocks, report);
}

/** The parts of corosync.conf that decide quorum. Empty where every node has one vote and nothing else counts. */
export function writeCorosync({ nodes, options }: ProxmoxCluster): string {
  const deviceVotes = options['quorum-device-votes'];
  const quorum = [
    options['two-node'] ? '  two_node: 1\n' : '',
    deviceVotes > 0 ? `  device {\n    votes: ${deviceVotes}\n  }\n` : '',
  ].join('');
  if (quorum === '' && nodes.every(({ votes }) => votes === 1)) return '';
  const nodelist = nodes.map(
    ({ name, votes }) => `  node {\n    name: ${name}\n    quorum_votes: ${votes}\n  }\n`,
  );
  return `nodelist {\n${nodelist.join('')}}\n\nquorum {\n${quorum}}\n`;
}
