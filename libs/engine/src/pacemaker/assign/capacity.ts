import { INFINITY } from '@berth/model';
import * as because from '../reasons';
import type { Host } from '../state/host';
import type { Scene } from '../state/scene';
import type { Unit } from '../state/unit';
import { packDemand } from './pack';
import { compareFreeCapacity } from './rank';

/** Bans the nodes that lack room. Where no node has room for all that must run with it, it names the roomiest. */
export function applyCapacity(scene: Scene, unit: Unit): Host | undefined {
  const { dimensions } = scene.config;
  const own = unit.blueprint.definition.demand;
  const { table } = unit;
  const pack = packDemand(scene, unit);
  if (shortage(pack, scene.leastFree) < 0) return undefined;
  let packFits = false;
  let isTight = false;
  for (const host of scene.hosts) {
    if (!host.available || table[host.index]! < 0) continue;
    if (shortage(pack, host.free) < 0) packFits = true;
    else isTight = true;
  }
  if (!isTight) return undefined;

  const demand = packFits ? pack : own;
  const candidates = scene.hosts.filter(({ available, index }) => available && table[index]! >= 0);
  for (const host of candidates) {
    const short = shortage(demand, host.free);
    if (short < 0) continue;
    unit.reported ??= table.slice();
    const withOthers = demand[short] !== own[short];
    unit.addScore(
      host,
      -INFINITY,
      because.capacity(dimensions[short]!, demand[short]!, host.free[short]!, withOthers),
    );
  }
  return packFits
    ? undefined
    : candidates.reduce((a, b) => ((compareFreeCapacity(a, b) || a.nameRank - b.nameRank) < 0 ? a : b));
}

/** The first dimension in which there is too little, or -1. */
function shortage(demand: number[], free: number[]): number {
  for (let i = 0; i < demand.length; i++) if (demand[i]! > free[i]! && demand[i] !== 0) return i;
  return -1;
}
