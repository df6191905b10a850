import { INFINITY } from '@berth/model';
import type { Colocation } from '../config/spec';
import * as because from '../reasons';
import type { ClusterState } from '../state/cluster-state';
import type { Host } from '../state/host';
import type { Resource } from '../state/resource';
import { compareFreeCapacity } from './choice';

/** Bans the nodes that lack room. Where no node has room for all that must run with it, it names the roomiest. */
export function applyCapacity(
  state: ClusterState,
  resource: Resource,
  colocated: number[],
): Host | undefined {
  const { dimensions } = state.config;
  const own = resource.spec.definition.demand;
  const { table } = resource;
  if (fits(colocated, state.leastFree)) return undefined;
  let allFit = false;
  let isTight = false;
  for (const host of state.hosts) {
    if (!host.available || table[host.index]! < 0) continue;
    if (fits(colocated, host.free)) allFit = true;
    else isTight = true;
  }
  if (!isTight) return undefined;

  const demand = allFit ? colocated : own;
  const candidates = state.hosts.filter(({ available, index }) => available && table[index]! >= 0);
  for (const host of candidates) {
    const short = shortage(demand, host.free);
    if (short < 0) continue;
    resource.reported ??= table.slice();
    const withOthers = demand[short] !== own[short];
    resource.addScore(
      host,
      -INFINITY,
      because.capacity(dimensions[short]!, demand[short]!, host.free[short]!, withOthers),
    );
  }
  return allFit
    ? undefined
    : candidates.reduce((a, b) => ((compareFreeCapacity(a, b) || a.nameRank - b.nameRank) < 0 ? a : b));
}

export function occupy({ leastFree }: ClusterState, host: Host, demand: number[], sign: 1 | -1): void {
  const { free, available } = host;
  host.load += sign;
  for (let i = 0; i < demand.length; i++) {
    const left = (free[i]! -= sign * demand[i]!);
    if (available && left < leastFree[i]!) leastFree[i] = left;
  }
}

function fits(demand: number[], free: number[]): boolean {
  return shortage(demand, free) < 0;
}

/** The first dimension in which there is too little, or -1. */
function shortage(demand: number[], free: number[]): number {
  for (let i = 0; i < demand.length; i++) if (demand[i]! > free[i]! && demand[i] !== 0) return i;
  return -1;
}

/** The demand of the unassigned primitives that must run on the same node as this one. */
export function colocatedDemand(state: ClusterState, start: Resource): number[] {
  const { toPrimaries, toDependents, definition } = start.spec;
  if (start.colocatedDemand) return start.colocatedDemand.slice();
  if (!start.parent && toPrimaries.length === 0 && toDependents.length === 0) return definition.demand;

  const { colocated, isFixed } = colocatedWith(state, start);
  const demand = state.config.dimensions.map(() => 0);
  for (const resource of colocated) {
    const { kind } = resource.spec;
    if (isFixed) resource.colocatedDemand = demand;
    if (kind === 'group' || resource.stage === 'assigned' || (kind === 'clone' && resource === start.top))
      continue;
    if (kind === 'primitive') addDemand(demand, resource, 1);
    else for (const member of resource.children[0]!.primitives) addDemand(demand, member, 1);
  }
  return demand.slice();
}

/** Takes a primitive that has had its turn out of the demand that it shares with those that must run with it. */
export function dropFromDemand(resource: Resource): void {
  if (resource.colocatedDemand) addDemand(resource.colocatedDemand, resource, -1);
}

function addDemand(total: number[], { spec }: Resource, sign: 1 | -1): void {
  const { demand } = spec.definition;
  for (let i = 0; i < demand.length; i++) total[i]! += sign * demand[i]!;
}

/** Without clones and roles, the set is fixed: the same from each of its members, throughout the run. */
function colocatedWith(state: ClusterState, start: Resource): { colocated: Resource[]; isFixed: boolean } {
  const colocated: Resource[] = [];
  let isFixed = true;
  const reach = (resource: Resource): void => {
    if (!resource.visiting) colocated.push(resource);
    resource.visiting = true;
  };
  const binds = ({ score, dependent, dependentRole, primary, primaryRole }: Colocation): boolean => {
    if (score !== INFINITY) return false;
    if (dependentRole || primaryRole) isFixed = false;
    return (
      (!dependentRole || dependentRole === state.resource(dependent).nextRole) &&
      (!primaryRole || primaryRole === state.resource(primary).nextRole)
    );
  };

  reach(start);
  for (const resource of colocated) {
    const { kind, cloning, toPrimaries, toDependents } = resource.spec;
    if (cloning) isFixed = false;
    if (kind === 'group') resource.children.forEach(reach);
    if (resource.parent?.spec.kind === 'group') reach(resource.parent);
    for (const colocation of toPrimaries) if (binds(colocation)) reach(state.resource(colocation.primary));
    for (const colocation of toDependents) {
      if (binds(colocation) && (kind !== 'clone' || colocation.dependent.kind === 'clone'))
        reach(state.resource(colocation.dependent));
    }
  }
  for (const resource of colocated) resource.visiting = false;
  return { colocated, isFixed };
}
