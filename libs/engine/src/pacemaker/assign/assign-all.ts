import type { ClusterState } from '../state/cluster-state';
import type { Resource } from '../state/resource';
import { inAssignmentOrder } from './assignment-order';
import { assignClone } from './clone';
import { ScoreMerger } from './merge-scores';
import { assignMembers, decide, type Assigning } from './primitive';

/** Gives every primitive a node or none. It is greedy, and never goes back on a choice. */
export function assignAll(state: ClusterState): void {
  const merger = new ScoreMerger(state);
  // Each assignment waits for that of its primary. They are stacked here, since chains can be thousands long.
  const stack: Assigning[] = [];
  const begin = (resource: Resource): void => {
    const { top } = resource;
    if (top.stage === 'waiting') {
      const { kind, toPrimaries, toDependents } = top.spec;
      if (kind === 'clone') stack.push(assignClone(state, merger, top));
      else if (kind === 'primitive' && toPrimaries.length + toDependents.length === 0) decide(state, top);
      else stack.push(assignMembers(state, merger, top));
    } else if (resource.stage !== 'assigned') {
      // In a loop, a member whose turn has not come is assigned ahead of its group.
      state.needsAllScores = true;
      if (top.spec.kind === 'group') stack.push(assignMembers(state, merger, resource));
    }
  };
  for (const root of inAssignmentOrder(state, merger)) {
    begin(root);
    while (stack.length > 0) {
      const { done, value: primary } = stack.at(-1)!.next();
      if (done) stack.pop();
      else begin(primary);
    }
  }
}
