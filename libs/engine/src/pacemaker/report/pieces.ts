import { INFINITY, isManualMove, type Role } from '@berth/model';
import type { Influence, PlacementUnit } from '../../requirements';
import type { Blueprint } from '../config/blueprint';
import type { Location } from '../config/locations';
import type { Run } from '../run';
import { forEachScore } from '../scoring/locations';
import type { Host } from '../state/host';

export function piecesOf(run: Run): PlacementUnit[] {
  const { catalog, locations, links, orders, tickets } = run.config;
  const pieces = new Map(catalog.roots.flatMap(wholesOf).map((whole) => [whole, blankPiece(whole)]));
  const add = (target: Blueprint, others: Blueprint[], how: Omit<Influence, 'on'>): void => {
    for (const whole of wholesOf(target)) {
      const on = new Set(others.flatMap(wholesOf).flatMap((other) => (other === whole ? [] : other.id)));
      if (how.rule !== undefined || on.size > 0) pieces.get(whole)!.influences.push({ ...how, on: [...on] });
    }
  };
  for (const location of locations) {
    const { rule, target } = location;
    const bars = rule.discovery === 'exclusive' || bannedBy(run, location).length > 0;
    add(target, [], { rule: rule.id, isDemand: bars && !isManualMove(rule), isByNode: false });
  }
  for (const { rule, follower, leader, score } of links)
    add(follower, [leader], { rule, isDemand: Math.abs(score) === INFINITY, isByNode: true });
  for (const { rule, firsts, second, mandatory, needed } of orders) {
    // An interleaved instance waits for the one on its own node.
    const isByNode = second.cloning?.interleave ?? false;
    if (mandatory || needed !== undefined) add(second, firsts, { rule, isDemand: true, isByNode });
  }
  for (const { rule, target } of tickets) add(target, [], { rule: rule.id, isDemand: true, isByNode: false });
  return [...pieces.values()];
}

/** The nodes that a location rule gives -INFINITY, each with the role that it is for. */
export function bannedBy(run: Run, location: Location): { host: Host; role: Role | undefined }[] {
  const bans: ReturnType<typeof bannedBy> = [];
  forEachScore(run, location, (host, score, role) => score === -INFINITY && bans.push({ host, role }));
  return bans;
}

/** The members of a group that is not colocated are placed each for itself. */
function wholesOf(blueprint: Blueprint): Blueprint[] {
  const { top } = blueprint;
  if (top.kind !== 'group' || top.traits.colocated) return [top];
  return blueprint === top ? top.children : [blueprint];
}

function blankPiece(whole: Blueprint): PlacementUnit {
  const { id, cloning, parent } = whole;
  const parts = [whole];
  for (const { kind, children } of parts) parts.push(...(kind === 'clone' ? children.slice(0, 1) : children));
  return {
    id,
    resources: [...(parent ? [parent] : []), ...parts].map(({ name }) => name),
    copies: cloning?.max ?? 1,
    promoted: cloning?.promotable ? cloning.promotedMax : 0,
    isClone: cloning !== undefined,
    isFenceDevice: parts.some(({ definition }) => definition.agent?.class === 'stonith'),
    influences: [],
  };
}
