import { INFINITY } from '@berth/model';
import type { Colocation, ResourceSpec } from '../config/spec';
import * as because from '../reasons';
import { ABSENT, addScores } from '../score-table';
import type { ClusterState } from '../state/cluster-state';
import type { Host } from '../state/host';
import type { Resource } from '../state/resource';
import { rankHosts } from './choice';

/** Makes a primitive's table follow a primary that has been assigned. */
export function follow(
  state: ClusterState,
  resource: Resource,
  colocation: Colocation,
  primary = state.resource(colocation.primary),
): void {
  const { kind, options, cloning } = primary.spec;
  if (kind === 'primitive') return followPrimitive(state, resource, colocation, primary);
  if (primary.stage !== 'assigned') return;
  if (kind === 'group') {
    const members = options.colocated
      ? [representative(primary, colocation)]
      : colocation.score < INFINITY
        ? primary.children
        : [];
    for (const member of members) followPrimitive(state, resource, colocation, member);
  } else if (cloning!.promotable && colocation.primaryRole) followRole(state, resource, colocation, primary);
  else if (interleaves(colocation)) followPartner(state, resource, colocation, primary);
  else if (colocation.score < INFINITY)
    for (const instance of primary.children) follow(state, resource, colocation, instance);
  else {
    const hosts = new Set(primary.children.filter(isUsable).map(({ host }) => host));
    adjust(state, resource, colocation, false, (host) => (hosts.has(host) ? 0 : -INFINITY));
  }
}

/** The member that stands for a group. */
export function representative({ children }: Resource, { score }: Colocation): Resource {
  return children.at(score === INFINITY ? -1 : 0)!;
}

export function interleaves({
  dependent,
  primary,
}: {
  dependent: ResourceSpec;
  primary: ResourceSpec;
}): boolean {
  return (
    dependent.kind === 'clone' &&
    dependent.cloning!.interleave &&
    dependent.cloning!.nodeMax === primary.cloning!.nodeMax
  );
}

/** An instance that has a node and is not blocked. */
export function isUsable(instance: Resource): boolean {
  return instance.host !== undefined && !instance.block && !instance.children.some(({ block }) => block);
}

function followPrimitive(
  state: ClusterState,
  resource: Resource,
  colocation: Colocation,
  primary: Resource,
): void {
  const { score, dependentRole, primaryRole } = colocation;
  if (primary.stage !== 'assigned') return;
  if (dependentRole && dependentRole !== roleOf(resource)) return;
  if (primaryRole && primaryRole !== roleOf(primary)) return;
  const { assigned } = primary;
  const canUndo = Math.abs(score) < INFINITY || dependentRole === 'Promoted';
  if (!assigned) {
    if (score > 0) adjust(state, resource, colocation, canUndo, () => -score, true);
    return;
  }
  const sites = state.sitesBy(colocation.attribute);
  const [matching, other] = score === INFINITY ? [0, -INFINITY] : [score, 0];
  adjust(state, resource, colocation, canUndo, ({ index }) =>
    sites[index] === sites[assigned.index] ? matching : other,
  );
}

/** The members of a cloned group have the role of their instance. */
function roleOf(resource: Resource): Resource['nextRole'] {
  return resource.parent?.parent ? resource.parent.nextRole : resource.nextRole;
}

function followRole(state: ClusterState, resource: Resource, colocation: Colocation, clone: Resource): void {
  const { score, primaryRole, dependentRole } = colocation;
  const holders = clone.children.filter(({ host, nextRole }) => host && nextRole === primaryRole);
  if (score < INFINITY) {
    const sites = state.sitesBy(colocation.attribute);
    const canUndo = score < 0 && (score > -INFINITY || dependentRole === 'Promoted');
    for (const { host } of holders) {
      adjust(state, resource, colocation, canUndo, ({ index }) =>
        sites[index] === sites[host!.index] ? score : 0,
      );
    }
  } else if (dependentRole !== 'Promoted' || primaryRole !== 'Promoted') {
    const gains = new Map(
      holders.map((holder) => [holder.host, holder.primitives.find((one) => one.assigned)!.assignedScore]),
    );
    adjust(state, resource, colocation, false, (host) => gains.get(host) ?? -INFINITY);
  }
}

function followPartner(
  state: ClusterState,
  resource: Resource,
  colocation: Colocation,
  clone: Resource,
): void {
  const partners = new Map(
    clone.children
      .filter(isUsable)
      .toReversed()
      .map((instance) => [instance.host, instance]),
  );
  const best = rankHosts(state, ({ index }) => resource.table[index]!).find((host) => partners.has(host));
  if (best) follow(state, resource, colocation, partners.get(best));
  else if (colocation.score === INFINITY) adjust(state, resource, colocation, false, () => -INFINITY, true);
}

/** Adds an amount to each node in the table. With `canUndo`, it does not if no node would be left. */
function adjust(
  state: ClusterState,
  resource: Resource,
  colocation: Colocation,
  canUndo: boolean,
  amountOn: (host: Host) => number,
  isPrimaryStopped = false,
): void {
  const { table } = resource;
  if (canUndo) {
    const sums = state.newTable();
    for (const host of state.hosts) sums[host.index] = addScores(table[host.index]!, amountOn(host));
    if (!resource.basis.hasCandidates(sums)) return;
  }
  const why = because.following(colocation, isPrimaryStopped);
  for (const host of state.hosts) {
    const amount = amountOn(host);
    if (amount !== 0 && table[host.index] !== ABSENT) resource.addScore(host, amount, why);
  }
}
