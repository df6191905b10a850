import { formatScore, listOf, type Explanation, type Verdict } from '@berth/model';
import type { Run } from '../run';
import type { Unit } from '../state/unit';
import { refusalsOn } from './refusals';
import { partsOn, scoreOn } from './scores';
import { judgeOn, spokesmen } from './spokesmen';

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
