import { INFINITY, type Action, type OrderAction } from '@berth/model';
import type { Order, ResourceSpec } from '../config/spec';
import { inDependencyOrder, type Vertex } from '../graph';
import type { ClusterState } from '../state/cluster-state';
import type { Resource } from '../state/resource';
import { OPPOSITE } from './apply-orders';
import { orphansToStop, type ResourceActions } from './resource-actions';

type Step = Vertex<Action> & { node: string };
const PHASES = ['demote', 'stop', 'start', 'promote'] as const;

/** The actions of a run, in an order in which the cluster could carry them out. */
export function sequence(state: ClusterState, actions: ResourceActions[]): Action[] {
  const plan = new Plan();
  for (const own of actions) plan.add(own);
  const busy = new Set(actions.map(({ resource }) => resource.spec.top));
  for (const order of new Set([...busy].flatMap(({ orders }) => orders))) plan.obey(order);
  for (const clone of busy) if (clone.kind === 'clone') plan.chainPhases(clone);
  for (const { resource } of actions) plan.keepApart(resource);
  if (state.properties.strategy !== 'default') plan.makeRoomFirst();

  const orphans = orphansToStop(state).flatMap(({ id, host, promoted }) =>
    (promoted ? (['demote', 'stop'] as const) : (['stop'] as const)).map((action) => ({
      resource: id,
      action,
      node: host.name,
    })),
  );
  return [...orphans, ...inDependencyOrder(PHASES.flatMap((phase) => plan.steps[phase]))];
}

class Plan {
  readonly steps: Record<OrderAction, Step[]> = { demote: [], stop: [], start: [], promote: [] };
  /** A step is filed under its primitive, and under the group and clone around that. */
  private readonly filed = new Map<ResourceSpec, Partial<Record<OrderAction, Step[]>>>();

  add({ resource, demotes, stops, start, live, promotes, reloads }: ResourceActions): void {
    let previous: Step[] = [];
    const add = (
      phase: OrderAction,
      node: string,
      action: Action['action'] | undefined,
      from?: string,
    ): void => {
      const item = action && { resource: resource.spec.name, action, node, ...(from && { from }) };
      const step = { item, after: previous, node };
      previous = [step];
      this.steps[phase].push(step);
      for (let holder: ResourceSpec | undefined = resource.spec; holder; holder = holder.parent) {
        if (!this.filed.has(holder)) this.filed.set(holder, {});
        (this.filed.get(holder)![phase] ??= []).push(step);
      }
    };
    for (const { host } of demotes) add('demote', host.name, 'demote');
    if (live) add('start', start!.name, 'migrate', stops.find(({ host }) => host !== start)?.host.name);
    // A restart is listed once, where its start belongs. A live move frees its source only afterwards.
    for (const { host } of stops) add('stop', host.name, live || host === start ? undefined : 'stop');
    if (start && !live)
      add('start', start.name, stops.some(({ host }) => host === start) ? 'restart' : 'start');
    if (reloads) add('start', resource.assigned!.name, 'reload');
    if (promotes) add('promote', resource.assigned!.name, 'promote');
  }

  obey({ firsts, firstAction, second, secondAction, symmetrical }: Order): void {
    for (const first of firsts) {
      join(this.of(first, firstAction), this.of(second, secondAction));
      if (symmetrical) join(this.of(second, OPPOSITE[secondAction]), this.of(first, OPPOSITE[firstAction]));
    }
  }

  chainPhases(clone: ResourceSpec): void {
    const phases = PHASES.map((phase) => this.of(clone, phase)).filter((steps) => steps.length > 0);
    for (let i = 1; i < phases.length; i++) join(phases[i - 1]!, phases[i]!);
  }

  /** It starts on a node only once what it must avoid has left. */
  keepApart({ spec, assigned }: Resource): void {
    for (const { score, primary, dependent } of [...spec.toPrimaries, ...spec.toDependents]) {
      if (score > -INFINITY) continue;
      const other = primary.top === spec.top ? dependent : primary;
      join(
        this.of(other, 'stop').filter(({ node }) => node === assigned?.name),
        this.of(spec, 'start'),
      );
    }
  }

  makeRoomFirst(): void {
    for (const name of new Set(this.steps.stop.map(({ node }) => node))) {
      const isHere = ({ node }: Step): boolean => node === name;
      join(this.steps.stop.filter(isHere), this.steps.start.filter(isHere));
    }
  }

  private of(spec: ResourceSpec, action: OrderAction): Step[] {
    return this.filed.get(spec)?.[action] ?? [];
  }
}

function join(earlier: Step[], later: Step[]): void {
  if (earlier.length === 0) return;
  const joint = { item: undefined, after: earlier };
  for (const step of later) step.after.push(joint);
}
