import type { Component } from '../config/components';
import type { ClusterState } from '../state/cluster-state';
import type { Resource } from '../state/resource';
import { AssignmentOrder } from './assignment-order';
import { Bookings } from './bookings';
import { assignClone } from './clone';
import { ScoreMerger } from './merge-scores';
import { assignMembers, decide, type Assigning } from './primitive';
import { turnsOf } from './turns';

/** How a run went about assigning, for later runs to repeat. */
export interface AssignmentRecord {
  order: AssignmentOrder;
  bookings: Bookings;
}

/**
 * Gives every primitive a node or none. It is greedy, and never goes back on a choice. What the run does not
 * visit only loads its nodes as it did `earlier`. If some of that is `disturbed`, because it now lacks room or
 * comes in another order, the result is void.
 */
export function assignAll(
  state: ClusterState,
  earlier?: AssignmentRecord,
): AssignmentRecord & { disturbed: Set<Component> } {
  const { components, componentIndexes, catalog } = state.config;
  for (const { current, basis } of state.resources) if (current) basis.need(current);
  const merger = new ScoreMerger(state);
  const order = new AssignmentOrder(state, turnsOf(state, merger), earlier?.order);
  const bookings = (state.bookings = new Bookings(state.config, earlier?.bookings));
  const turnsTaken = new Int32Array(components.length);
  const disturbed = new Set<Component>();
  for (let i = 0; i < order.roots.length; i++) {
    const root = order.roots[i]!;
    const component = componentIndexes[root]!;
    const ordinal = turnsTaken[component]!++;
    if (state.bases[component]) {
      bookings.beginTurn(root, ordinal);
      assign(state, merger, state.resource(catalog.all[root]!));
    } else if (!bookings.repeatTurn(state, root) || bookings.ordinals[root] !== ordinal)
      disturbed.add(components[component]!);
  }
  return { order, bookings, disturbed };
}

/** Each assignment waits for that of its primary. They are stacked here, since chains can be thousands long. */
function assign(state: ClusterState, merger: ScoreMerger, root: Resource): void {
  const first = begin(state, merger, root);
  if (!first) return;
  const stack = [first];
  while (stack.length > 0) {
    const { done, value: primary } = stack.at(-1)!.next();
    const next = done ? undefined : begin(state, merger, primary);
    if (done) stack.pop();
    else if (next) stack.push(next);
  }
}

function begin(state: ClusterState, merger: ScoreMerger, resource: Resource): Assigning | undefined {
  const { top } = resource;
  if (top.stage === 'waiting') {
    const { kind, toPrimaries, toDependents } = top.spec;
    if (kind === 'clone') return assignClone(state, merger, top);
    if (kind === 'group' || toPrimaries.length + toDependents.length > 0)
      return assignMembers(state, merger, top);
    decide(state, top);
  } else if (resource.stage !== 'assigned') {
    // In a loop, a member whose turn has not come is assigned ahead of its group.
    state.needsAllScores = true;
    resource.basis.isRepeatable = false;
    if (top.spec.kind === 'group') return assignMembers(state, merger, resource);
  }
  return undefined;
}
