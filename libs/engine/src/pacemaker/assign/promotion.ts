import { INFINITY, parseScore } from '@berth/model';
import type { Colocation } from '../config/spec';
import * as because from '../reasons';
import { ABSENT, addScores } from '../score-table';
import { isGranted } from '../scoring/score-nodes';
import type { ClusterState } from '../state/cluster-state';
import type { Host } from '../state/host';
import type { Resource, ScoreEntry, Why } from '../state/resource';
import { interleaves, isUsable, representative } from './follow';
import { instanceOrder } from './instance-order';
import { isInfluential, WALKS, type ScoreMerger } from './merge-scores';

/** Gives each placed instance its role. */
export function promote(state: ClusterState, merger: ScoreMerger, clone: Resource): void {
  const { promotedMax, promotedNodeMax } = clone.spec.cloning!;
  const placed = clone.children.filter(({ host }) => host);
  for (const instance of placed) instance.priority = priorityOf(state, clone, instance);
  setPromotionPriorities(state, merger, clone, placed);
  const byInstance = instanceOrder(state, merger, clone);
  const currentRole = (instance: Resource): number =>
    Number(instance.isActive) + Number(isPromoted(instance));
  placed.sort(
    (a, b) =>
      b.promotionPriority! - a.promotionPriority! || currentRole(b) - currentRole(a) || byInstance(a, b),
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
    const isFrozen =
      !state.cluster.quorate && state.properties.noQuorum === 'freeze' && !isPromoted(instance);
    const isChosen = hasRoom && isFit && !isFrozen && instance.promotionPriority! >= 0;
    if (isChosen) promotedOn.push(host);
    instance.nextRole = isChosen ? 'Promoted' : 'Unpromoted';
    for (const member of members) if (member.assigned) member.nextRole = instance.nextRole;
  }
}

function isPromoted({ primitives }: Resource): boolean {
  return primitives.some((member) => member.isPromoted);
}

function priorityOf(state: ClusterState, clone: Resource, instance: Resource): number {
  const host = instance.host!;
  const roles = instance.primitives.map(({ nextRole }) => nextRole);
  const log: ScoreEntry[] | undefined = (instance.promotionLog = clone.promotionLog && []);
  let priority = 0;
  const add = (value: number, why: Why): void => {
    priority = addScores(priority, value);
    log?.push({ host, value, why });
  };
  const score = promotionScore(instance, host);
  if (roles.includes('Promoted')) add(instance.priority, because.unmanagedHere);
  else if (roles.includes('Unpromoted') || roles.includes('Stopped')) add(-INFINITY, because.roleRuledOut);
  else add(score ?? -1, score === undefined ? because.noPromotionScore : because.promotionScore);

  priority = addScores(priority, clone.located?.[host.index] ?? 0);
  log?.push(...clone.promotionLog!.filter((entry) => entry.host === host));
  for (const colocation of instance.spec.toPrimaries) {
    if (colocation.dependentRole !== 'Promoted' && colocation.dependentRole !== 'Unpromoted') continue;
    for (const amount of roleAmounts(state, colocation, state.resource(colocation.primary), host))
      add(amount, because.following(colocation, false));
  }
  return priority;
}

/** What a colocation on a role adds to the priority of the instance on `host`. */
function roleAmounts(state: ClusterState, colocation: Colocation, primary: Resource, host: Host): number[] {
  const { score, dependentRole, primaryRole } = colocation;
  const { kind, cloning } = primary.spec;
  if (primary.stage !== 'assigned') return [];
  const sites = state.sitesBy(colocation.attribute);
  const matches = (other: Resource): boolean =>
    other.host !== undefined && sites[other.host.index] === sites[host.index];
  const miss = score === INFINITY && dependentRole === 'Promoted' ? [-INFINITY] : [];

  if (kind === 'group') return roleAmounts(state, colocation, representative(primary, colocation), host);
  if (kind === 'primitive') {
    if (primary.assigned && primaryRole && primaryRole !== primary.nextRole) return [];
    return matches(primary) ? [dependentRole === 'Promoted' ? score : -score] : miss;
  }
  if (cloning!.promotable && primaryRole && dependentRole === 'Promoted') {
    return primary.children.some((instance) => instance.nextRole === primaryRole && matches(instance))
      ? [score]
      : miss;
  }
  if (interleaves(colocation)) {
    const partner = primary.children.find((instance) => instance.host === host && isUsable(instance));
    return partner ? roleAmounts(state, colocation, partner, host) : miss;
  }
  return score === INFINITY
    ? []
    : primary.children.flatMap((instance) => roleAmounts(state, colocation, instance, host));
}

/** An instance that may be promoted at all also gets the clone's own score for its node. */
function setPromotionPriorities(
  state: ClusterState,
  merger: ScoreMerger,
  clone: Resource,
  placed: Resource[],
): void {
  const { table, spec } = clone;
  for (const { host, priority } of placed) {
    if (priority >= 0) table[host!.index] = addScores(table[host!.index]!, priority);
  }
  for (const colocation of spec.toDependents) {
    if (colocation.primaryRole === 'Promoted' && isInfluential(state, colocation))
      merger.merge(table, colocation, WALKS.intoClone, clone.scoreLog);
  }
  const missingTicket = state.config.tickets.find(
    (constraint) =>
      constraint.target === spec && constraint.role === 'Promoted' && !isGranted(state, constraint),
  );
  for (const instance of placed) {
    const { priority, promotionLog: log } = instance;
    const host = instance.host!;
    if (instance.primitives.some(({ managed }) => !managed) && isPromoted(instance)) {
      instance.promotionPriority = INFINITY;
      log?.splice(0, log.length, { host, value: INFINITY, why: because.unmanagedHere });
    } else if (priority < 0) instance.promotionPriority = priority;
    else if (missingTicket) {
      instance.promotionPriority = -INFINITY;
      log?.push({ host, value: -INFINITY, why: because.ticket(missingTicket.rule) });
    } else {
      instance.promotionPriority = table[host.index]!;
      log?.push(...clone.scoreLog!.filter((entry) => entry.host === host));
    }
  }
}

/** Draws each instance to the nodes where it could be promoted. */
export function addPromotionScores(state: ClusterState, clone: Resource): void {
  for (const instance of clone.children) {
    for (const host of state.hosts) {
      if (!host.available || instance.table[host.index] === ABSENT) continue;
      const score = promotionScore(instance, host) ?? 0;
      if (score > 0) instance.addScore(host, score, because.promotionScore);
      instance.priority = Math.max(instance.priority, score);
    }
  }
}

/** What the agent says of promoting an instance on a node, if it says anything that counts. */
export function promotionScore(instance: Resource, host: Host): number | undefined {
  if (instance.spec.kind === 'group') {
    const scores = instance.children.flatMap((member) => promotionScore(member, host) ?? []);
    return scores.length > 0 ? scores.reduce((sum, score) => sum + score) : undefined;
  }
  const [own, shared] = promotionAttributes(instance);
  const text = host.attribute(own!) ?? (shared && host.attribute(shared));
  if (text === undefined || instance.table[host.index]! < 0 || !isKnownOn(instance, host)) return undefined;
  return parseScore(text) ?? 0;
}

/** The node attributes that may hold a primitive's promotion score. The first that is set counts. */
export function promotionAttributes({ spec: { id, name, cloning }, activities }: Resource): string[] {
  const history = activities[0]?.history;
  const recordedId = !history ? id : history.instance === undefined ? name : `${name}:${history.instance}`;
  return cloning!.unique ? [`master-${recordedId}`] : [`master-${recordedId}`, `master-${name}`];
}

function isKnownOn(resource: Resource, host: Host): boolean {
  if (resource.isActiveOn(host) || resource.probedOn.includes(host)) return true;
  if (!resource.isActive && resource.probedOn.length === 0) return true;
  if (resource.spec.cloning!.unique) return false;
  const member = resource.parent!.children.indexOf(resource);
  const copies = resource.top.children.map((instance) => instance.children[member] ?? instance);
  return resource.top.probedOn.includes(host) && !copies.some((copy) => copy.isActiveOn(host));
}
