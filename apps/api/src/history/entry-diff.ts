import { COLLECTIONS, diffClusters, type Cluster, type Diff, type Edit } from '@berth/model';
import { isEqual, omit } from 'es-toolkit';

/** What the manager and the guests change by themselves, all the time. */
const OBSERVED = ['status', 'history', 'fenced', 'usedCpus', 'usedMemory', 'overheadCpus', 'overheadMemory'];

function matters({ before, after }: Edit<Record<string, unknown>>): boolean {
  return !before || !after || !isEqual(omit(before, OBSERVED), omit(after, OBSERVED));
}

/** The part of a write's diff that history keeps. */
export function entryDiff(before: Cluster, after: Cluster): Diff {
  const diff = diffClusters(before, after);
  return { ...diff, ...Object.fromEntries(COLLECTIONS.map((name) => [name, diff[name].filter(matters)])) };
}
