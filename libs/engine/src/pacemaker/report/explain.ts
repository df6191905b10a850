import { formatScore, listOf, type Explanation, type Verdict } from '@berth/model';
import type { Run } from '../scheduler';
import type { Resource } from '../state/resource';
import { firstPrimitives, instanceFor, partsOn, promotionOn, refusalsOn, scoreOn } from './verdicts';

/** The run must have itemized this resource. */
export function explain(run: Run, id: string): Explanation {
  const resources = firstPrimitives(run, id);
  if (resources.length === 0)
    return { resource: id, better: 'higher', summary: 'Berth places nothing for it.', verdicts: [] };
  const verdicts = run.hosts.map((host): Verdict => {
    const resource = instanceFor(resources, host);
    const promotion = promotionOn(run, resource, host);
    return {
      node: host.name,
      current: resources.some((one) => one.isActiveOn(host)),
      chosen: resource.assigned === host,
      priority: null,
      score: scoreOn(resource, host),
      parts: partsOn(resource, host),
      refusals: refusalsOn(run, resource, host),
      ...(promotion && { promotion }),
    };
  });
  return { resource: id, better: 'higher', summary: summarize(run, resources), verdicts };
}

function summarize(run: Run, resources: Resource[]): string {
  const [resource] = resources as [Resource];
  const placed = resources.filter(({ assigned }) => assigned);
  const names = (some: Resource[]): string =>
    listOf([...new Set(some.map(({ assigned }) => assigned!.name))].sort());
  if (!resource.managed)
    return `It is unmanaged, so it stays ${placed.length > 0 ? `on ${names(placed)}` : 'stopped'}.`;
  if (resource.spec.options.targetRole === 'Stopped') return 'It is meant to be stopped.';
  if (placed.length === 0)
    return 'It cannot run anywhere: every node is unavailable, has a negative score or lacks room.';
  const { assigned: host, assignedScore } = placed[0]!;
  const obstacle = placed.every((one) => run.flags.obstacle(one)) && run.flags.obstacle(placed[0]!);
  if (obstacle) return `It is assigned to ${names(placed)}, but does not start. ${obstacle(host!).message}`;

  if (resource.spec.cloning) {
    const promoted = placed.filter((one) => one.nextRole === 'Promoted' && run.flags.can(one, 'promote'));
    const roles =
      promoted.length > 0 ? ` It is promoted on ${names(promoted)}.` : ' No instance can be promoted.';
    return `Its instances go to ${names(placed)}.${resource.spec.cloning.promotable ? roles : ''}`;
  }
  const rivals = run.hosts.filter(
    (other) => other !== host && other.available && resource.table[other.index] === assignedScore,
  );
  const isOutscored = run.hosts.some((other) => other.available && scoreOn(resource, other)! > assignedScore);
  const best = `${isOutscored ? 'Of the nodes with room, ' : ''}${host!.name} has the highest score, ${formatScore(assignedScore)}`;
  if (rivals.length === 0) return `${best}.`;
  const tie =
    assignedScore > 0 && resource.current === host
      ? 'It is there already, so it stays.'
      : TIE_BREAKS[run.properties.strategy];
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
