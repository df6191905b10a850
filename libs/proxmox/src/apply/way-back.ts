import type { Change, ProxmoxCluster } from '@berth/model';
import { uniqBy } from 'es-toolkit';
import type { Call } from './call';

/** The changes that undo the applied calls. A move is undone only once the resource has left. */
export function wayBack(applied: readonly Call[], now: ProxmoxCluster): Change[] {
  const undo = applied.flatMap((call) => call.undo);
  const moves = uniqBy(
    undo.filter((change) => change.op === 'move-resource'),
    ({ resource }) => resource,
  ).filter(({ resource, node }) => now.resources.some(({ id, node: at }) => id === resource && at !== node));
  return [...undo.filter(({ op }) => op !== 'move-resource').reverse(), ...moves];
}
