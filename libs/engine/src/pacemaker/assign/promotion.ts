import { INFINITY, parseScore } from '@berth/model';
import type { Colocation } from '../config/spec';
import * as because from '../reasons';
import { ABSENT, addScores } from '../score-table';
import { isGranted } from '../scoring/score-nodes';
import type { ClusterState } from '../state/cluster-state';
import type { Host } from '../state/host';
import type { Resource } from '../state/resource';
import { interleaves, isUsable, representative } from './follow';
import { instanceOrder } from './instance-order';
import { isInfluential, WALKS, type ScoreMerger } from './merge-scores';

/** Gives each placed instance its role. */
export function promote(state: ClusterState, merger: ScoreMerger, clone: Resource): void {
  const { promotedMax, promotedNodeMax } = clone.spec.cloning!;
  const placed = clone.children.filter(({ host }) => host);
  for (const instance of placed) instance.priority = priorityOf(state, clone, instance);
  const promotionPriorities = promotionPrioritiesOf(state, merger, clone, placed);
  const byInstance = instanceOrder(state, merger, clone);
  const currentRole = (instance: Resource): number =>
    Number(instance.isActive) + Number(isPromoted(instance));
  placed.sort(
    (a, b) =>
      promotionPriorities.get(b)! - promotionPriorities.get(a)! ||
      currentRole(b) - currentRole(a) ||
      byInstance(a, b),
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
    const isChosen = hasRoom && isFit && !isFrozen && promotionPriorities.get(instance)! >= 0;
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
  let priority = instance.priority;
  if (!roles.includes('Promoted')) {
    const isRuledOut = roles.includes('Unpromoted') || roles.includes('Stopped');
    priority = isRuledOut ? -INFINITY : (promotionScore(instance, host) ?? -1);
  }
  priority = addScores(priority, clone.located?.[host.index] ?? 0);
  for (const colocation of instance.spec.toPrimaries) {
    if (colocation.dependentRole !== 'Promoted' && colocation.dependentRole !== 'Unpromoted') continue;
    for (const amount of roleAmounts(state, colocation, state.resource(colocation.primary), host))
      priority = addScores(priority, amount);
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

function promotionPrioritiesOf(
  state: ClusterState,
  merger: ScoreMerger,
  clone: Resource,
  placed: Resource[],
): Map<Resource, number> {
  const { table, spec } = clone;
  for (const { host, priority } of placed) {
    if (priority >= 0) table[host!.index] = addScores(table[host!.index]!, priority);
  }
  for (const colocation of spec.toDependents) {
    if (colocation.primaryRole === 'Promoted' && isInfluential(state, colocation))
      merger.merge(table, colocation, WALKS.intoClone);
  }
  const lacksTicket = state.config.tickets.some(
    (constraint) =>
      constraint.target === spec && constraint.role === 'Promoted' && !isGranted(state, constraint),
  );
  const priorityOfInstance = (instance: Resource): number => {
    if (instance.primitives.some(({ managed }) => !managed) && isPromoted(instance)) return INFINITY;
    return instance.priority < 0 ? instance.priority : lacksTicket ? -INFINITY : table[instance.host!.index]!;
  };
  return new Map(placed.map((instance) => [instance, priorityOfInstance(instance)]));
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
