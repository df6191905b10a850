import { INFINITY } from '@berth/model';
import { ABSENT } from '../score-table';
import type { ClusterState } from '../state/cluster-state';
import type { Host } from '../state/host';
import type { Resource } from '../state/resource';

/** Negative if `a` has more left of more capacities than `b`. */
export function compareFreeCapacity(a: Host, b: Host): number {
  let order = 0;
  for (let i = 0; i < a.free.length; i++)
    order += Number(b.free[i]! > a.free[i]!) - Number(b.free[i]! < a.free[i]!);
  return order;
}

/** Orders two nodes that have the same score. */
function breakTie(
  { properties: { strategy } }: ClusterState,
  a: Host,
  b: Host,
  current: Host | undefined,
): number {
  if (strategy === 'minimal') return a.nameRank - b.nameRank;
  return (
    (strategy === 'balanced' ? compareFreeCapacity(a, b) : 0) ||
    a.load - b.load ||
    Number(b === current) - Number(a === current) ||
    a.nameRank - b.nameRank
  );
}

/** Best first. */
export function rankHosts(state: ClusterState, scoreOf: (host: Host) => number, current?: Host): Host[] {
  const effective = (host: Host): number => (host.available ? scoreOf(host) : -INFINITY);
  return state.hosts
    .filter((host) => scoreOf(host) !== ABSENT)
    .sort((a, b) => effective(b) - effective(a) || breakTie(state, a, b, current));
}

export function chooseHost(
  state: ClusterState,
  { table, current, spec }: Resource,
  preferred: Host | undefined,
): Host | undefined {
  let top = -1;
  for (const { available, index } of state.hosts) if (available && table[index]! > top) top = table[index]!;
  if (top < 0) return undefined;
  if (preferred?.available && table[preferred.index] === top) return preferred;
  if (top > 0 && current?.available && table[current.index] === top && !spec.cloning?.unique) return current;

  let best: Host | undefined;
  for (const host of state.hosts) {
    if (host.available && table[host.index] === top && (!best || breakTie(state, host, best, current) < 0))
      best = host;
  }
  return best;
}

/** Whether its scores alone gave a primitive its node, so that the load of the nodes had no say. */
export function isOutrightChoice(
  { hosts }: ClusterState,
  { reported, table, assigned, current }: Resource,
): boolean {
  const scores = reported ?? table;
  const score = scores[assigned!.index]!;
  const beaten = score > 0 && assigned === current ? score : score - 1;
  for (const host of hosts)
    if (host.available && scores[host.index]! > beaten && host !== assigned) return false;
  return true;
}
