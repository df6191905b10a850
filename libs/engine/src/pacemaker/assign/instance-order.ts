import { memoize } from 'es-toolkit';
import { ABSENT } from '../score-table';
import type { ClusterState } from '../state/cluster-state';
import type { Resource } from '../state/resource';
import { isInfluential, WALKS, type ScoreMerger } from './merge-scores';

export function hasFailed(instance: Resource): boolean {
  return instance.failed || instance.children.some(({ failed }) => failed);
}

/** Compares the instances of one clone: the one that comes first has the better claim to stay. */
export function instanceOrder(
  state: ClusterState,
  merger: ScoreMerger,
  clone: Resource,
): (a: Resource, b: Resource) => number {
  const mayStay = ({ current, table }: Resource): boolean => !current || table[current.index]! >= 0;
  const colocatedScore = memoize(({ current }: Resource): number => {
    const table = new Int32Array(state.hosts.length).fill(ABSENT);
    table[current!.index] = current!.baseScore;
    for (const colocation of clone.spec.toPrimaries) merger.merge(table, colocation, WALKS.primaryOnNode);
    for (const colocation of clone.spec.toDependents) {
      if (isInfluential(state, colocation)) merger.merge(table, colocation, WALKS.dependentOnNode);
    }
    return table[current!.index]!;
  });

  return (a, b) => {
    const prefer = (test: (instance: Resource) => boolean): number => Number(test(b)) - Number(test(a));
    const first =
      (a.isActive && b.isActive ? a.activities.length - b.activities.length : 0) ||
      prefer(mayStay) ||
      b.priority - a.priority ||
      prefer(({ isActive }) => isActive);
    const byNumber = a.spec.instance! - b.spec.instance!;
    if (first || !a.isActive || !mayStay(a)) return first || byNumber;
    return (
      prefer(({ current }) => current!.available) ||
      prefer(({ current }) => clone.table[current!.index] !== ABSENT) ||
      prefer((instance) => !hasFailed(instance)) ||
      colocatedScore(b) - colocatedScore(a) ||
      byNumber
    );
  };
}
