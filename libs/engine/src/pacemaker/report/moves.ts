import { formatScore, type Move, type Reason } from '@berth/model';
import { maxBy, once } from 'es-toolkit';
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
  const byId = new Map<string, ResourceActions[]>();
  for (const own of run.actions) {
    const { name } = own.resource.spec;
    if (byId.has(name)) byId.get(name)!.push(own);
    else byId.set(name, [own]);
  }
  const relocations: Relocation[] = [];
  for (const { resource, start } of run.actions) {
    const { name } = resource.spec;
    const actions = start && byId.get(name);
    if (!actions) continue;
    byId.delete(name);
    const earlier = nodesRunning(before, name);
    const active: string[] = [];
    const occupied = actions.filter((own) => own.start).map((own) => own.start!.name);
    for (const copy of resource.spec.cloning ? run.copiesOf(name) : [resource]) {
      for (const activity of copy.activities) {
        if (activity.host.getsFenced) continue;
        active.push(activity.host.name);
        if (!actions.some(({ stops }) => stops.includes(activity))) occupied.push(activity.host.name);
      }
    }
    const left = earlier.filter((node) => !occupied.includes(node));
    for (const arrival of actions) {
      if (left.length === 0 || !arrival.start || (!arrival.live && earlier.includes(arrival.start.name)))
        continue;
      const [from] = left.splice(Math.max(left.indexOf(arrival.resource.current?.name ?? ''), 0), 1) as [
        string,
      ];
      relocations.push({ actions: arrival, from, wasLost: !active.includes(from) });
    }
  }
  return relocations;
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

export function movesOf(run: Run, before: Scheduler): Move[] {
  const unclear: string[] = [];
  const itemized = once(() => run.itemizing(unclear));
  return relocationsOf(run, before).map(
    ({
      actions: {
        resource: { spec, failed },
        start,
        live,
      },
      from,
      wasLost,
    }): Move => {
      const [resource, to] = [spec.name, start!.name];
      const action = live ? 'migrate' : wasLost || failed ? 'recover' : 'relocate';
      const source = run.hostNamed(from);
      if (!source?.available)
        return {
          resource,
          from,
          to,
          action,
          reason: source ? because.unavailable(source) : because.removed(from),
        };

      // Only here does the reason lie in the scores, and itemizing them may take a further run.
      unclear.push(resource);
      const reason = once(() =>
        reasonToMove(itemized(), itemized().resource(spec), itemized().hostNamed(from)!),
      );
      return {
        resource,
        from,
        to,
        action,
        get reason() {
          return reason();
        },
      };
    },
  );
}

function reasonToMove(run: Run, resource: Resource, from: Host): Reason {
  const { name } = from;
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
