import type { Component } from '../config/components';
import type { ClusterState } from '../state/cluster-state';
import type { Resource } from '../state/resource';
import { inAssignmentOrder, type Turn } from './assignment-order';
import { fits, occupy } from './capacity';
import { assignClone } from './clone';
import { ScoreMerger } from './merge-scores';
import { assignMembers, decide, type Assigning } from './primitive';

export interface Assigned {
  turns: Turn[];
  /** Settled components that turn out to lack room, or to come in another order. The result is then void. */
  disturbed: Set<Component>;
}

/**
 * Gives every primitive a node or none. It is greedy, and never goes back on a choice. The `settled` turns are
 * not decided again: each only loads its nodes, at its place in the order.
 */
export function assignAll(state: ClusterState, settled: Turn[]): Assigned {
  const { components, catalog } = state.config;
  for (const { current, basis } of state.resources) if (current) basis.need(current);
  const merger = new ScoreMerger(state);
  const turns = inAssignmentOrder(state, merger, settled);
  const turnsTaken = new Int32Array(components.length);
  const disturbed = new Set<Component>();
  for (const turn of turns) {
    const ordinal = turnsTaken[turn.component]!++;
    if (state.bases[turn.component]) {
      state.bookings = turn.bookings = [];
      turn.ordinal = ordinal;
      assign(state, merger, state.resource(catalog.all[turn.root]!));
    } else if (!repeat(state, turn) || turn.ordinal !== ordinal) disturbed.add(components[turn.component]!);
  }
  return { turns, disturbed };
}

/** Whether there is still room for all that the turn assigned. */
function repeat(state: ClusterState, { bookings }: Turn): boolean {
  let hasRoom = true;
  for (const { node, demand, neededRoom } of bookings) {
    const host = state.hosts[node]!;
    hasRoom &&= fits(neededRoom, host.free);
    occupy(state, host, demand, 1);
  }
  return hasRoom;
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
