import {
  formatScore,
  INFINITY,
  listOf,
  type Cluster,
  type Explanation,
  type Meter,
  type Move,
  type MoveOption,
  type NodeLoad,
} from '@berth/model';
import { table } from '../terminal';
import { sentences, type Label } from '../wording';

const ACTIONS: Record<Move['action'], string> = {
  migrate: 'live',
  relocate: 'restart',
  recover: 'recovery',
  offline: 'stopped',
  observed: 'observed',
};

export function movesTable(moves: Move[], label: Label): string[] {
  const rows = moves.map(({ resource, from, to, action, reason }) => [
    label(resource),
    from,
    to,
    ACTIONS[action],
    reason.message,
  ]);
  return table(['RESOURCE', 'FROM', 'TO', 'HOW', 'WHY'], rows);
}

export function loadTable(loads: NodeLoad[], { nodes }: Cluster): string[] {
  const states = new Map(nodes.map(({ name, state }) => [name, state]));
  const names = [...new Set(loads.flatMap(({ meters }) => meters.map(({ name }) => name)))];
  const rows = loads.map(({ node, running, unsized, meters }) => {
    const state = states.get(node) ?? '';
    const shown = names.map((name) => meters.find((meter) => meter.name === name));
    return state === 'offline'
      ? [node, state]
      : [node, state, String(running), ...shown.map((meter) => meterText(meter, unsized))];
  });
  return table(['NODE', 'STATE', 'RUNNING', ...names.map((name) => `${name.toUpperCase()} ASSIGNED`)], rows);
}

function meterText(meter: Meter | undefined, unsized: number): string {
  if (!meter?.capacity) return '';
  const { unit, configured, capacity } = meter;
  const amount = (value: number): number => Number((unit === 'bytes' ? value / 2 ** 30 : value).toFixed(1));
  const share = `${Math.round((100 * configured) / capacity)}%`;
  return `${unsized > 0 ? 'at least ' : ''}${amount(configured)} of ${amount(capacity)}${unit === 'bytes' ? ' GiB' : ''} (${share})`;
}

export function explanationTable({ better, verdicts }: Explanation): string[] {
  const rows = verdicts.map(({ node, chosen, current, priority, score, parts, refusals }) => [
    `${node}${current ? ' (here)' : ''}`,
    chosen ? 'chosen' : refusals.length > 0 ? 'refused' : 'possible',
    priority === null ? '' : String(priority),
    score === null ? '' : scoreText(score),
    refusals.length > 0
      ? sentences(refusals)
      : parts.map(({ message, value }) => `${message.replace(/\.$/, '')}: ${scoreText(value)}`).join('; '),
  ]);
  return table(
    ['NODE', 'VERDICT', 'PRIORITY', `SCORE (${better === 'lower' ? 'LOWEST' : 'HIGHEST'} WINS)`, 'WHY'],
    rows,
  );
}

function scoreText(score: number): string {
  return Math.abs(score) === INFINITY ? formatScore(score) : String(Number(score.toFixed(4)));
}

export function motionTable(options: MoveOption[]): string[] {
  const rows = options.map(({ node, blockers, along }) => {
    if (blockers.length > 0) return [node, 'no', sentences(blockers)];
    return [node, 'yes', along.length > 0 ? `${listOf(along)} would move with it.` : ''];
  });
  return table(['NODE', 'ACCEPTED', 'NOTE'], rows);
}
