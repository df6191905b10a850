import { INFINITY } from '@berth/model';
import { partition, range } from 'es-toolkit';
import { sortColocations } from '../config/colocations';
import type { Colocation, ResourceSpec } from '../config/spec';
import * as because from '../reasons';
import { ABSENT } from '../score-table';
import type { ClusterState } from '../state/cluster-state';
import type { Host } from '../state/host';
import type { Resource } from '../state/resource';
import { applyCapacity, colocatedDemand, dropFromDemand, occupy } from './capacity';
import { chooseHost } from './choice';
import { follow } from './follow';
import { isInfluential, WALKS, type ScoreMerger } from './merge-scores';

const isMandatory = ({ score }: Colocation): boolean => Math.abs(score) === INFINITY;
const MANDATORY_FIRST = [isMandatory, (colocation: Colocation): boolean => !isMandatory(colocation)];
const ONE_PASS = [(): boolean => true];
const NO_DEMAND: number[] = [];

/** An assignment under way. It yields each resource that must be assigned before it can go on. */
export type Assigning = Generator<Resource, void, void>;

/** Assigns a primitive, or the members of a group in order. */
export function* assignMembers(
  state: ClusterState,
  merger: ScoreMerger,
  resource: Resource,
  preferred?: Host,
): Assigning {
  if (resource.stage !== 'waiting') return;
  resource.stage = 'assigning';
  if (resource.spec.kind === 'group') {
    for (const member of resource.children) yield* assignMembers(state, merger, member, preferred);
    resource.stage = 'assigned';
    return;
  }
  const { toPrimaries, toDependents } = colocationsOf(state, resource);
  for (const isInPass of state.properties.release.hasPlainColocationLists ? ONE_PASS : MANDATORY_FIRST) {
    for (const colocation of toPrimaries) {
      if (!isInPass(colocation)) continue;
      yield state.resource(colocation.primary);
      follow(state, resource, colocation);
    }
    if (toDependents.length === 0 || hasOneNodeLeft(state, resource, toPrimaries)) continue;
    for (const colocation of toDependents) {
      if (isInPass(colocation) && isInfluential(state, colocation))
        merger.merge(resource.table, colocation, WALKS.intoPrimitive, resource.scoreLog);
    }
  }
  decide(state, resource, preferred);
}

/**
 * With one node left, its dependents change only its scores, not the choice. Unless something will read
 * those, skipping them keeps a long chain linear.
 */
function hasOneNodeLeft(
  state: ClusterState,
  { table, scoreLog, spec }: Resource,
  toPrimaries: Colocation[],
): boolean {
  if (state.needsAllScores || scoreLog || spec.cloning || toPrimaries.length === 0) return false;
  let open: Host | undefined;
  for (const host of state.hosts) {
    if (!host.available || table[host.index]! <= -INFINITY) continue;
    if (open) return false;
    open = host;
  }
  const isLastReader = toPrimaries.every(({ primary }) => state.resource(primary).stage === 'assigned');
  const skips = open !== undefined && table[open.index]! >= 0 && isLastReader;
  state.skippedScores ||= skips;
  return skips;
}

function colocationsOf(
  state: ClusterState,
  resource: Resource,
): Pick<ResourceSpec, 'toPrimaries' | 'toDependents'> {
  const { cloning, top, toDependents } = resource.spec;
  const toPrimaries = colocationsToPrimaries(resource);
  if (!cloning || !state.properties.release.filtersCloneColocations) return { toPrimaries, toDependents };
  const { table } = resource.top;
  const usable = state.hosts.filter(({ available, index }) => available && table[index] !== ABSENT);
  const takesAll = cloning.max < usable.length;
  // Up to 2.1.5, an instance is handed the clone's colocations anew at each try.
  const instance = resource.parent === resource.top ? resource : resource.parent!;
  const tries = state.properties.release.hasPlainColocationLists ? instance.tries : 1;
  const passOn = (
    colocations: Colocation[],
    end: 'dependent' | 'primary',
    isPassed: (score: number) => boolean,
  ): Colocation[] => {
    const [shared, own] = partition(colocations, (colocation) => colocation[end] === top);
    const passed = shared.filter(({ score }) => takesAll || isPassed(score));
    return own.concat(...range(tries).map(() => passed));
  };
  return {
    toPrimaries: passOn(toPrimaries, 'dependent', (score) => score < 0 || score === INFINITY),
    toDependents: passOn(toDependents, 'primary', (score) => score < 0),
  };
}

/** An unmanaged member stays where it is, so those behind it must follow the group's primaries themselves. */
function colocationsToPrimaries(resource: Resource): Colocation[] {
  const { parent, spec } = resource;
  if (parent?.spec.kind !== 'group') return spec.toPrimaries;
  if (parent.children.find((member) => member === resource || !member.managed) === resource)
    return spec.toPrimaries;
  const inherited = [...parent.spec.ownToPrimaries, ...(parent.parent?.spec.ownToPrimaries ?? [])];
  return sortColocations(
    [...spec.toPrimaries.toReversed(), ...inherited.filter(({ score }) => score === INFINITY)],
    'primary',
  );
}

/** Gives a primitive its node, once its table holds all that its colocations add. */
export function decide(state: ClusterState, resource: Resource, preferred?: Host): void {
  const { properties, cluster, config } = state;
  if (resource.nextRole === 'Stopped') resource.ban(state.hosts, because.stopped);
  else if (resource.nextRole && !resource.isActive && !cluster.quorate && properties.noQuorum === 'freeze')
    resource.nextRole = 'Stopped';
  if (resource.scoreLog) resource.reportedEntries = resource.scoreLog.length;
  if (properties.fencing && !config.hasFenceDevice) resource.managed = false;

  let host: Host | undefined;
  let neededRoom = NO_DEMAND;
  if (!resource.managed) {
    host = resource.current;
    resource.nextRole = resource.isPromoted
      ? 'Promoted'
      : resource.spec.cloning?.promotable
        ? 'Unpromoted'
        : undefined;
  } else if (!properties.stopAll) {
    if (properties.strategy !== 'default') neededRoom = colocatedDemand(state, resource);
    const roomiest = applyCapacity(state, resource, neededRoom);
    if (roomiest) resource.basis.isRepeatable = false;
    host = chooseHost(state, resource, preferred ?? roomiest);
  }
  resource.stage = 'assigned';
  resource.assigned = host;
  state.bookings?.add(resource.spec, host, neededRoom);
  dropFromDemand(resource);
  if (host) {
    resource.assignedScore = resource.managed ? resource.table[host.index]! : 0;
    occupy(state, host, resource.spec.definition.demand, 1);
  } else resource.nextRole = 'Stopped';
}
