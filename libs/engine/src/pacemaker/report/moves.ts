import { formatScore, type Move, type Reason } from '@berth/model';
import { difference, maxBy } from 'es-toolkit';
import type { ResourceActions } from '../actions/resource-actions';
import * as because from '../reasons';
import type { Run, Scheduler } from '../scheduler';
import type { Host } from '../state/host';
import type { Resource } from '../state/resource';
import { TIE_BREAKS } from './explain';
import { partsOn, refusalsOn } from './verdicts';

interface Relocation {
  actions: ResourceActions;
  from: string;
  /** The changes themselves ended it there, as when a node fails. */
  wasLost: boolean;
}

/** Pairs each start with a node that the resource left, in this run or by the changes since `before`. */
function relocationsOf(run: Run, before: Scheduler): Relocation[] {
  const starts = new Map<string, ResourceActions[]>();
  for (const own of run.actions) {
    const { name } = own.resource.spec;
    if (own.start) starts.set(name, [...(starts.get(name) ?? []), own]);
  }
  const stopped = new Set(run.actions.flatMap(({ stops }) => stops));
  return [...starts].flatMap(([id, actions]) => {
    const earlier = nodesRunning(before, id);
    const activities = run.copiesOf(id).flatMap((resource) => resource.activities);
    const remaining = activities
      .filter((one) => !stopped.has(one) && !one.host.getsFenced)
      .map(({ host }) => host.name);
    const left = difference(earlier, [...remaining, ...actions.map(({ start }) => start!.name)]);
    const arrivals = actions.filter(({ start, live }) => live || !earlier.includes(start!.name));
    return arrivals.slice(0, left.length).map((arrival) => {
      const own = left.findIndex((name) => name === arrival.resource.current?.name);
      const [from] = left.splice(Math.max(own, 0), 1) as [string];
      return {
        actions: arrival,
        from,
        wasLost: !activities.some(({ host }) => host.name === from && !host.getsFenced),
      };
    });
  });
}

function nodesRunning(scheduler: Scheduler, id: string): string[] {
  const names: string[] = [];
  for (const spec of scheduler.config.catalog.copies.get(id) ?? []) {
    if (scheduler.includes(spec))
      for (const { host } of scheduler.resource(spec).activities) names.push(host.name);
    else if (scheduler.settledHost(spec)) names.push(scheduler.settledHost(spec)!.name);
  }
  return names;
}

/** Only a move from a node that is still available needs its scores itemized. */
export function movesOf(run: Run, before: Scheduler): Move[] {
  const relocations = relocationsOf(run, before);
  const unclear = relocations
    .filter(({ from }) => run.hostNamed(from)?.available)
    .map(({ actions }) => actions.resource.spec.name);
  const itemized = run.itemizing(unclear);
  return relocations.map(({ actions: { resource, start, live }, from, wasLost }) => ({
    resource: resource.spec.name,
    from,
    to: start!.name,
    action: live ? 'migrate' : wasLost || resource.failed ? 'recover' : 'relocate',
    reason: reasonToMove(itemized, itemized.resource(resource.spec), itemized.hostNamed(from), from),
  }));
}

function reasonToMove(run: Run, resource: Resource, from: Host | undefined, name: string): Reason {
  if (!from) return { code: 'node-offline', message: `${name} has left the cluster.`, node: name };
  if (!from.available) return because.unavailable(from);
  const [refusal] = refusalsOn(run, resource, from);
  if (refusal) return refusal;

  const to = resource.assigned!;
  const [here, there] = [resource.table[from.index]!, resource.table[to.index]!];
  const gains = [
    ...partsOn(resource, to),
    ...partsOn(resource, from).map((part) => ({ ...part, value: -part.value })),
  ];
  const strongest = maxBy(gains, ({ value }) => value);
  if (there <= here || !strongest) {
    const message = `${to.name} and ${name} both score ${formatScore(there)}. ${TIE_BREAKS[run.properties.strategy]}`;
    return { code: 'load', message, node: to.name };
  }
  const { value: _gain, ...reason } = strongest;
  return {
    ...reason,
    message: `${to.name} scores ${formatScore(there)}, and ${name} ${formatScore(here)}. ${reason.message}`,
  };
}
