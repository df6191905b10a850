import {
  formatScore,
  listOf,
  Refusal,
  type Explanation,
  type Reason,
  type ScorePart,
  type Scores,
  type Verdict,
} from '@berth/model';
import * as because from '../reasons';
import type { Run } from '../run';
import type { Host } from '../state/host';
import type { LedgerEntry, Unit } from '../state/unit';
import { ABSENT } from '../table';

/** The primitive that speaks for a resource in each instance: itself, or the first member. */
export function spokesmen(run: Run, id: string): Unit[] {
  return run
    .copiesOf(id)
    .flatMap((unit) => (unit.blueprint.kind === 'clone' ? unit.children : unit))
    .map((unit) => unit.children[0] ?? unit);
}

/** For a clone, a node is judged by the instance that got it, or else by one that got none. */
function judgeOn(units: Unit[], host: Host): Unit {
  if (units.length === 1) return units[0]!;
  return (
    units.find(({ assigned }) => assigned === host) ??
    units.find(({ assigned }) => !assigned) ??
    units.at(-1)!
  );
}

function scoreOn({ reported, table }: Unit, { index }: Host): number | null {
  const score = (reported ?? table)[index]!;
  return score === ABSENT ? null : score;
}

export function allScores(deciding: Run): Scores {
  const run = deciding.skippedScores ? deciding.again({ allScores: true }) : deciding;
  if (run.isExhausted && !deciding.isExhausted) {
    throw new Refusal(
      'past-limit',
      'The colocation chains are too long to list every score. Ask for one resource.',
    );
  }
  const scores: Scores = {};
  for (const { id, kind } of run.cluster.resources) {
    const units = kind === 'primitive' ? run.copiesOf(id) : [];
    if (units.length === 0) continue;
    const row: Scores[string] = (scores[id] = {});
    for (const host of run.hosts) {
      const score = scoreOn(judgeOn(units, host), host);
      if (score !== null) row[host.name] = score;
    }
  }
  return scores;
}

/** The run must have itemized this resource. */
export function explain(run: Run, id: string): Explanation {
  const units = spokesmen(run, id);
  if (units.length === 0)
    return { resource: id, better: 'higher', summary: 'Berth places nothing for it.', verdicts: [] };
  const verdicts = run.hosts.map((host): Verdict => {
    const unit = judgeOn(units, host);
    return {
      node: host.name,
      current: units.some((one) => one.isActiveOn(host)),
      chosen: unit.assigned === host,
      priority: null,
      score: scoreOn(unit, host),
      parts: partsOn(unit, host),
      refusals: refusalsOn(run, unit, host),
    };
  });
  return { resource: id, better: 'higher', summary: summarize(run, units), verdicts };
}

export function partsOn({ ledger = [], reportedEntries = Infinity }: Unit, host: Host): ScorePart[] {
  const isPart = (entry: LedgerEntry, i: number): boolean =>
    entry.host === host && entry.value !== 0 && i < reportedEntries;
  return ledger.filter(isPart).map(({ value, why }) => ({ ...why(host), value }));
}

/** Why a primitive cannot run on a node. Empty if it can. */
export function refusalsOn(run: Run, unit: Unit, host: Host): Reason[] {
  if (!host.available && unit.assigned !== host) return [because.unavailable(host)];
  const score = unit.table[host.index]!;
  const obstacle = run.prospects.obstacle(unit);
  if (unit.assigned === host) return obstacle ? [obstacle(host)] : [];
  if (!unit.managed) {
    return [
      (
        unit.block ??
        (unit.blueprint.traits.managed && !unit.isActive ? because.noFenceDevice : because.unmanaged)
      )(host),
    ];
  }
  if (run.policy.stopAll) return [because.stopAll(host)];
  if (score === ABSENT) return [because.optIn(host)];
  if (score >= 0) return obstacle ? [obstacle(host)] : [];
  const losses = (unit.ledger ?? []).filter((entry) => entry.host === host && entry.value < 0);
  const bans = losses.filter(({ value }) => value === score);
  return (bans.length > 0 ? bans : losses).map(({ why }) => why(host));
}

/** Why it cannot run on each node. */
export function refusalsOf(run: Run, units: Unit[]): Reason[][] {
  return run.hosts.map((host) => refusalsOn(run, judgeOn(units, host), host));
}

function summarize(run: Run, units: Unit[]): string {
  const [unit] = units as [Unit];
  const placed = units.filter(({ assigned }) => assigned);
  const names = (some: Unit[]): string =>
    listOf([...new Set(some.map(({ assigned }) => assigned!.name))].sort());
  if (!unit.managed)
    return `It is unmanaged, so it stays ${placed.length > 0 ? `on ${names(placed)}` : 'stopped'}.`;
  if (unit.blueprint.traits.targetRole === 'Stopped') return 'It is meant to be stopped.';
  if (placed.length === 0)
    return 'It cannot run anywhere: every node is unavailable, has a negative score or lacks room.';
  const { assigned: host, assignedScore } = placed[0]!;
  const obstacle = placed.every((one) => run.prospects.obstacle(one)) && run.prospects.obstacle(placed[0]!);
  if (obstacle) return `It is assigned to ${names(placed)}, but does not start. ${obstacle(host!).message}`;

  if (unit.blueprint.cloning) {
    const promoted = placed.filter((one) => one.nextRole === 'Promoted' && run.prospects.can(one, 'promote'));
    const roles =
      promoted.length > 0 ? ` It is promoted on ${names(promoted)}.` : ' No instance can be promoted.';
    return `Its instances go to ${names(placed)}.${unit.blueprint.cloning.promotable ? roles : ''}`;
  }
  const rivals = run.hosts.filter(
    (other) => other !== host && other.available && unit.table[other.index] === assignedScore,
  );
  const best = `${host!.name} has the highest score, ${formatScore(assignedScore)}`;
  if (rivals.length === 0) return `${best}.`;
  const tie =
    assignedScore > 0 && unit.current === host
      ? 'It is there already, so it stays.'
      : TIE_BREAKS[run.policy.strategy];
  return `${best}, as ${rivals.length > 1 ? 'do' : 'does'} ${listOf(rivals.map(({ name }) => name))}. ${tie}`;
}

const BY_COUNT =
  'the node with the fewest resources assigned so far, then to the current node, then by name.';
export const TIE_BREAKS = {
  default: `A tie goes to ${BY_COUNT}`,
  utilization: `A tie goes to ${BY_COUNT}`,
  balanced: `A tie goes to the node with the most free capacity, then to ${BY_COUNT}`,
  minimal: 'A tie goes to the first node by name.',
};
