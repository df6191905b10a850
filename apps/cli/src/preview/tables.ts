import {
  becauseOf,
  formatScore,
  fullnessOf,
  INFINITY,
  listOf,
  type Cluster,
  type Explanation,
  type Meter,
  type Move,
  type MoveOption,
  type NodeLoad,
  type ScorePart,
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

export function movesTable(moves: Move[], label: Label, failure = 'It cannot start there'): string[] {
  const rows = moves.map(({ resource, from, to, action, reason, obstacles, warnings = [] }) => [
    label(resource),
    from,
    to,
    ACTIONS[action],
    sentences([reason, ...warnings]) + (obstacles ? ` ${becauseOf(failure, obstacles)}` : ''),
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
  return table(['NODE', 'STATE', 'RUNNING', ...names.map((name) => name.toUpperCase())], rows);
}

function meterText(meter: Meter | undefined, unsized: number): string {
  const fullness = meter && fullnessOf(meter);
  if (!meter?.capacity || !fullness) return '';
  const { unit, capacity } = meter;
  const { basis, percent } = fullness;
  const amount = (value: number): number => Number((unit === 'bytes' ? value / 2 ** 30 : value).toFixed(1));
  const share = `${Math.round(percent)}% ${basis === 'used' ? 'in use' : 'configured'}`;
  return `${unsized > 0 ? 'at least ' : ''}${amount(meter[basis] ?? 0)} of ${amount(capacity)}${unit === 'bytes' ? ' GiB' : ''} (${share})`;
}

export function explanationTable({ better, verdicts }: Explanation): string[] {
  const rows = verdicts.map(({ node, chosen, current, priority, score, parts, refusals, obstacles }) => [
    `${node}${current ? ' (here)' : ''}`,
    chosen ? 'chosen' : refusals.length > 0 ? 'refused' : 'possible',
    priority === null ? '' : String(priority),
    score === null ? '' : scoreText(score),
    refusals.length > 0 || obstacles
      ? `${sentences(refusals)} ${obstacles ? becauseOf('Cannot start here', obstacles) : ''}`.trim()
      : partsText(parts),
  ]);
  return table(
    ['NODE', 'VERDICT', 'PRIORITY', `SCORE (${better === 'lower' ? 'LOWEST' : 'HIGHEST'} WINS)`, 'WHY'],
    rows,
  );
}

export function promotionTable({ verdicts }: Explanation): string[] {
  const rows = verdicts.flatMap(({ node, promotion }) =>
    promotion
      ? [[node, promotion.chosen ? 'promoted' : '', scoreText(promotion.score), partsText(promotion.parts)]]
      : [],
  );
  return table(['NODE', 'ROLE', 'SCORE', 'WHY'], rows);
}

function partsText(parts: ScorePart[]): string {
  return parts.map(({ message, value }) => `${message.replace(/\.$/, '')}: ${scoreText(value)}`).join('; ');
}

function scoreText(score: number): string {
  return Math.abs(score) === INFINITY ? formatScore(score) : String(Number(score.toFixed(4)));
}

export function motionTable(options: MoveOption[]): string[] {
  const rows = options.map(({ node, blockers, along, obstacles, worksByRestart, warnings = [] }) => {
    if (blockers.length > 0) return [node, 'no', sentences(blockers)];
    if (obstacles) return [node, worksByRestart ? 'by a restart' : 'fails', sentences(obstacles)];
    const partners = along.length > 0 ? `${listOf(along)} would move with it. ` : '';
    return [node, 'yes', `${partners}${sentences(warnings)}`.trim()];
  });
  return table(['NODE', 'WORKS', 'NOTE'], rows);
}
