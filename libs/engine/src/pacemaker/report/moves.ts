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
function relocationsOf(run: Run, before: Scheduler[]): Relocation[] {
  const relocations: Relocation[] = [];
  const clones = new Set<string>();
  for (const own of run.actions) {
    const { name, cloning } = own.resource.spec;
    if (!own.start || clones.has(name)) continue;
    if (cloning) clones.add(name);
    const copies = cloning ? run.copiesOf(name) : [own.resource];
    const actions = cloning
      ? run.actions.filter(({ resource }) => resource.spec.definition === own.resource.spec.definition)
      : [own];
    pairUp(relocations, copies, actions, lastNodesOf(name, before));
  }
  return relocations;
}

/** `copies` are a primitive, or all its instances. `earlier` is where they ran. */
function pairUp(
  relocations: Relocation[],
  copies: Resource[],
  actions: ResourceActions[],
  earlier: string[],
): void {
  const active: string[] = [];
  const occupied: string[] = [];
  for (const { start } of actions) if (start) occupied.push(start.name);
  for (const { activities } of copies) {
    for (const activity of activities) {
      if (activity.host.getsFenced) continue;
      active.push(activity.host.name);
      if (!actions.some(({ stops }) => stops.includes(activity))) occupied.push(activity.host.name);
    }
  }
  const left = earlier.filter((node) => !occupied.includes(node));
  for (const arrival of actions) {
    const { start, live, resource } = arrival;
    if (left.length === 0 || !start || (!live && earlier.includes(start.name))) continue;
    const from = left.find((node) => node === resource.current?.name) ?? left[0]!;
    relocations.push({ actions: arrival, from, wasLost: !active.includes(from) });
    if (actions.length > 1) left.splice(left.indexOf(from), 1);
  }
}

/** One run may stop a resource, and only a later one of the same step start it elsewhere. */
function lastNodesOf(id: string, states: Scheduler[]): string[] {
  for (const state of states) {
    const nodes = nodesRunning(state, id);
    if (nodes.length > 0) return nodes;
  }
  return [];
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

/** `before` are the states that the step has been through, the latest first. */
export function movesOf(run: Run, before: Scheduler[]): Move[] {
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
