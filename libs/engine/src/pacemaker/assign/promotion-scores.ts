import { parseScore } from '@berth/model';
import * as because from '../reasons';
import type { Host } from '../state/host';
import type { Scene } from '../state/scene';
import type { Unit } from '../state/unit';
import { ABSENT } from '../table';

/** Draws each instance to the nodes where it could be promoted. */
export function addPromotionScores(scene: Scene, clone: Unit): void {
  for (const instance of clone.children) {
    for (const host of scene.hosts) {
      if (!host.available || instance.table[host.index] === ABSENT) continue;
      const score = promotionScore(instance, host) ?? 0;
      if (score > 0) instance.addScore(host, score, because.promotionScore);
      instance.priority = Math.max(instance.priority, score);
    }
  }
}

/** What the agent says of promoting an instance on a node, if it says anything that counts. */
export function promotionScore(instance: Unit, host: Host): number | undefined {
  if (instance.blueprint.kind === 'group') {
    const scores = instance.children.flatMap((member) => promotionScore(member, host) ?? []);
    return scores.length > 0 ? scores.reduce((sum, score) => sum + score) : undefined;
  }
  const { id, name, cloning } = instance.blueprint;
  const history = instance.activities[0]?.history;
  const recordedId = !history ? id : history.instance === undefined ? name : `${name}:${history.instance}`;
  const text =
    host.attribute(`master-${recordedId}`) ??
    (cloning!.unique ? undefined : host.attribute(`master-${name}`));
  if (text === undefined || instance.table[host.index]! < 0 || !isKnownOn(instance, host)) return undefined;
  return parseScore(text) ?? 0;
}

function isKnownOn(unit: Unit, host: Host): boolean {
  if (unit.isActiveOn(host) || unit.probedOn.includes(host)) return true;
  if (!unit.isActive && unit.probedOn.length === 0) return true;
  if (unit.blueprint.cloning!.unique) return false;
  const member = unit.parent!.children.indexOf(unit);
  const copies = unit.top.children.map((instance) => instance.children[member] ?? instance);
  return unit.top.probedOn.includes(host) && !copies.some((copy) => copy.isActiveOn(host));
}
