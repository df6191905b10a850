import { INFINITY } from '@berth/model';
import type { Blueprint, Link } from '../config/blueprint';
import * as because from '../reasons';
import type { Host } from '../state/host';
import type { Scene } from '../state/scene';
import type { Unit } from '../state/unit';
import { ABSENT, addScores } from '../table';
import { rankHosts } from './rank';

/** Makes a primitive's table follow a leader that has been assigned. */
export function follow(scene: Scene, unit: Unit, link: Link, leader = scene.unit(link.leader)): void {
  const { kind, traits, cloning } = leader.blueprint;
  if (kind === 'primitive') return followPrimitive(scene, unit, link, leader);
  if (leader.stage !== 'assigned') return;
  if (kind === 'group') {
    const members = traits.colocated ? [standIn(leader, link)] : link.score < INFINITY ? leader.children : [];
    for (const member of members) followPrimitive(scene, unit, link, member);
  } else if (cloning!.promotable && link.leaderRole) followRole(scene, unit, link, leader);
  else if (interleaves(link)) followPartner(scene, unit, link, leader);
  else if (link.score < INFINITY) for (const instance of leader.children) follow(scene, unit, link, instance);
  else {
    const hosts = new Set(leader.children.filter(isUsable).map(({ host }) => host));
    adjust(scene, unit, link, false, (host) => (hosts.has(host) ? 0 : -INFINITY));
  }
}

/** The member that stands for a group. */
export function standIn({ children }: Unit, { score }: Link): Unit {
  return children.at(score === INFINITY ? -1 : 0)!;
}

export function interleaves({ follower, leader }: { follower: Blueprint; leader: Blueprint }): boolean {
  return (
    follower.kind === 'clone' &&
    follower.cloning!.interleave &&
    follower.cloning!.nodeMax === leader.cloning!.nodeMax
  );
}

/** An instance that has a node and is not blocked. */
export function isUsable(instance: Unit): boolean {
  return instance.host !== undefined && !instance.block && !instance.children.some(({ block }) => block);
}

function followPrimitive(scene: Scene, unit: Unit, link: Link, leader: Unit): void {
  const { score, followerRole, leaderRole } = link;
  if (leader.stage !== 'assigned') return;
  if (followerRole && followerRole !== roleOf(unit)) return;
  if (leaderRole && leaderRole !== roleOf(leader)) return;
  const { assigned } = leader;
  const canUndo = Math.abs(score) < INFINITY || followerRole === 'Promoted';
  if (!assigned) {
    if (score > 0) adjust(scene, unit, link, canUndo, () => -score, true);
    return;
  }
  const sites = scene.sitesBy(link.attribute);
  const [matching, other] = score === INFINITY ? [0, -INFINITY] : [score, 0];
  adjust(scene, unit, link, canUndo, ({ index }) =>
    sites[index] === sites[assigned.index] ? matching : other,
  );
}

/** The members of a cloned group have the role of their instance. */
function roleOf(unit: Unit): Unit['nextRole'] {
  return unit.parent?.parent ? unit.parent.nextRole : unit.nextRole;
}

function followRole(scene: Scene, unit: Unit, link: Link, clone: Unit): void {
  const { score, leaderRole, followerRole } = link;
  const holders = clone.children.filter(({ host, nextRole }) => host && nextRole === leaderRole);
  if (score < INFINITY) {
    const sites = scene.sitesBy(link.attribute);
    const canUndo = score < 0 && (score > -INFINITY || followerRole === 'Promoted');
    for (const { host } of holders) {
      adjust(scene, unit, link, canUndo, ({ index }) => (sites[index] === sites[host!.index] ? score : 0));
    }
  } else if (followerRole !== 'Promoted' || leaderRole !== 'Promoted') {
    const gains = new Map(
      holders.map((holder) => [holder.host, holder.primitives.find((one) => one.assigned)!.assignedScore]),
    );
    adjust(scene, unit, link, false, (host) => gains.get(host) ?? -INFINITY);
  }
}

function followPartner(scene: Scene, unit: Unit, link: Link, clone: Unit): void {
  const partners = new Map(
    clone.children
      .filter(isUsable)
      .toReversed()
      .map((instance) => [instance.host, instance]),
  );
  const best = rankHosts(scene, ({ index }) => unit.table[index]!).find((host) => partners.has(host));
  if (best) follow(scene, unit, link, partners.get(best));
  else if (link.score === INFINITY) adjust(scene, unit, link, false, () => -INFINITY, true);
}

/** Adds an amount to each node in the table. With `canUndo`, it does not if no node would be left. */
function adjust(
  scene: Scene,
  unit: Unit,
  link: Link,
  canUndo: boolean,
  amountOn: (host: Host) => number,
  isLeaderStopped = false,
): void {
  const { table } = unit;
  const isLeft = (host: Host): boolean =>
    host.available && addScores(table[host.index]!, amountOn(host)) >= 0;
  if (canUndo && !scene.hosts.some(isLeft)) return;
  const why = because.following(link, isLeaderStopped);
  for (const host of scene.hosts) {
    const amount = amountOn(host);
    if (amount !== 0 && table[host.index] !== ABSENT) unit.addScore(host, amount, why);
  }
}
