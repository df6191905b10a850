import { INFINITY } from '@berth/model';
import type { Link } from '../config/blueprint';
import { isGranted } from '../scoring/tickets';
import type { Host } from '../state/host';
import type { Scene } from '../state/scene';
import type { Unit } from '../state/unit';
import { addScores } from '../table';
import { isInfluential, WALKS, type Absorber } from './absorb';
import { interleaves, isUsable, standIn } from './follow';
import { instanceOrder } from './instance-order';
import { promotionScore } from './promotion-scores';

/** Gives each placed instance its role. */
export function promote(scene: Scene, absorber: Absorber, clone: Unit): void {
  const { promotedMax, promotedNodeMax } = clone.blueprint.cloning!;
  const placed = clone.children.filter(({ host }) => host);
  for (const instance of placed) instance.priority = priorityOf(scene, clone, instance);
  const standings = standingsOf(scene, absorber, clone, placed);
  const byInstance = instanceOrder(scene, absorber, clone);
  const currentRole = (instance: Unit): number => Number(instance.isActive) + Number(isPromoted(instance));
  placed.sort(
    (a, b) => standings.get(b)! - standings.get(a)! || currentRole(b) - currentRole(a) || byInstance(a, b),
  );

  const promotedOn: Host[] = [];
  for (const instance of placed) {
    const host = instance.host!;
    const members = instance.primitives;
    const hasRoom =
      promotedOn.length < promotedMax && promotedOn.filter((one) => one === host).length < promotedNodeMax;
    const isFit = members.every(({ managed }) => managed)
      ? instance.priority >= 0 && host.available && members.every(({ assigned }) => assigned)
      : isPromoted(instance);
    const isFrozen = !scene.cluster.quorate && scene.policy.noQuorum === 'freeze' && !isPromoted(instance);
    const isChosen = hasRoom && isFit && !isFrozen && standings.get(instance)! >= 0;
    if (isChosen) promotedOn.push(host);
    instance.nextRole = isChosen ? 'Promoted' : 'Unpromoted';
    for (const member of members) if (member.assigned) member.nextRole = instance.nextRole;
  }
}

function isPromoted({ primitives }: Unit): boolean {
  return primitives.some((member) => member.isPromoted);
}

function priorityOf(scene: Scene, clone: Unit, instance: Unit): number {
  const host = instance.host!;
  const roles = instance.primitives.map(({ nextRole }) => nextRole);
  let priority = instance.priority;
  if (!roles.includes('Promoted')) {
    const isRuledOut = roles.includes('Unpromoted') || roles.includes('Stopped');
    priority = isRuledOut ? -INFINITY : (promotionScore(instance, host) ?? -1);
  }
  priority = addScores(priority, clone.located?.[host.index] ?? 0);
  for (const link of instance.blueprint.leaders) {
    if (link.followerRole !== 'Promoted' && link.followerRole !== 'Unpromoted') continue;
    for (const amount of roleAmounts(scene, link, scene.unit(link.leader), host))
      priority = addScores(priority, amount);
  }
  return priority;
}

/** What a link on a role adds to the priority of the instance on `host`. */
function roleAmounts(scene: Scene, link: Link, leader: Unit, host: Host): number[] {
  const { score, followerRole, leaderRole } = link;
  const { kind, cloning } = leader.blueprint;
  if (leader.stage !== 'assigned') return [];
  const sites = scene.sitesBy(link.attribute);
  const matches = (other: Unit): boolean =>
    other.host !== undefined && sites[other.host.index] === sites[host.index];
  const miss = score === INFINITY && followerRole === 'Promoted' ? [-INFINITY] : [];

  if (kind === 'group') return roleAmounts(scene, link, standIn(leader, link), host);
  if (kind === 'primitive') {
    if (leader.assigned && leaderRole && leaderRole !== leader.nextRole) return [];
    return matches(leader) ? [followerRole === 'Promoted' ? score : -score] : miss;
  }
  if (cloning!.promotable && leaderRole && followerRole === 'Promoted') {
    return leader.children.some((instance) => instance.nextRole === leaderRole && matches(instance))
      ? [score]
      : miss;
  }
  if (interleaves(link)) {
    const partner = leader.children.find((instance) => instance.host === host && isUsable(instance));
    return partner ? roleAmounts(scene, link, partner, host) : miss;
  }
  return score === INFINITY
    ? []
    : leader.children.flatMap((instance) => roleAmounts(scene, link, instance, host));
}

function standingsOf(scene: Scene, absorber: Absorber, clone: Unit, placed: Unit[]): Map<Unit, number> {
  const { table, blueprint } = clone;
  for (const { host, priority } of placed) {
    if (priority >= 0) table[host!.index] = addScores(table[host!.index]!, priority);
  }
  for (const link of blueprint.followers) {
    if (link.leaderRole === 'Promoted' && isInfluential(scene, link))
      absorber.absorb(table, link, WALKS.intoClone);
  }
  const lacksTicket = scene.config.tickets.some(
    (hold) => hold.target === blueprint && hold.role === 'Promoted' && !isGranted(scene, hold),
  );
  const standing = (instance: Unit): number => {
    if (instance.primitives.some(({ managed }) => !managed) && isPromoted(instance)) return INFINITY;
    return instance.priority < 0 ? instance.priority : lacksTicket ? -INFINITY : table[instance.host!.index]!;
  };
  return new Map(placed.map((instance) => [instance, standing(instance)]));
}
