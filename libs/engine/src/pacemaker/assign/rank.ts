import { INFINITY } from '@berth/model';
import type { Host } from '../state/host';
import type { Scene } from '../state/scene';
import type { Unit } from '../state/unit';
import { ABSENT } from '../table';

/** Negative if `a` has more left of more capacities than `b`. */
export function compareFreeCapacity(a: Host, b: Host): number {
  let order = 0;
  for (let i = 0; i < a.free.length; i++) order += Math.sign(b.free[i]! - a.free[i]!);
  return order;
}

/** Orders two nodes that have the same score. */
function breakTie({ policy: { strategy } }: Scene, a: Host, b: Host, current: Host | undefined): number {
  if (strategy === 'minimal') return a.nameRank - b.nameRank;
  return (
    (strategy === 'balanced' ? compareFreeCapacity(a, b) : 0) ||
    a.load - b.load ||
    Number(b === current) - Number(a === current) ||
    a.nameRank - b.nameRank
  );
}

/** Best first. */
export function rankHosts(scene: Scene, scoreOf: (host: Host) => number, current?: Host): Host[] {
  const effective = (host: Host): number => (host.available ? scoreOf(host) : -INFINITY);
  return scene.hosts
    .filter((host) => scoreOf(host) !== ABSENT)
    .sort((a, b) => effective(b) - effective(a) || breakTie(scene, a, b, current));
}

export function chooseHost(
  scene: Scene,
  { table, current, blueprint }: Unit,
  preferred: Host | undefined,
): Host | undefined {
  let top = -1;
  for (const { available, index } of scene.hosts) if (available && table[index]! > top) top = table[index]!;
  if (top < 0) return undefined;
  if (preferred?.available && table[preferred.index] === top) return preferred;
  if (top > 0 && current?.available && table[current.index] === top && !blueprint.cloning?.unique)
    return current;

  let best: Host | undefined;
  for (const host of scene.hosts) {
    if (host.available && table[host.index] === top && (!best || breakTie(scene, host, best, current) < 0))
      best = host;
  }
  return best;
}
