import type { Simulation } from '@berth/engine';
import { compareText, type Guest, type Mapping, type ProxmoxCluster, type Reason } from '@berth/model';
import { difference, intersection, isSubset, range, sortBy, uniq } from 'es-toolkit';
import { nodesOf } from '../nodes';

// The manager knows nothing of disks and devices, so it can send a guest where that cannot start.

const knownStartNodes = new WeakMap<Simulation, Map<string, string[] | undefined>>();

/** Advice asks this of every guest several times over. */
function startNodesOf(simulation: Simulation, id: string): string[] | undefined {
  const known = knownStartNodes.get(simulation) ?? new Map<string, string[] | undefined>();
  if (!known.has(id)) knownStartNodes.set(simulation, known.set(id, simulation.guests?.startNodes(id)));
  return known.get(id);
}

/** The nodes on which all of the guests could start. Undefined if that is every node. */
export function commonStartNodes(simulation: Simulation, ids: readonly string[]): string[] | undefined {
  let common: string[] | undefined;
  for (const id of ids) {
    const nodes = startNodesOf(simulation, id);
    if (nodes) common = common ? intersection(common, nodes) : nodes;
  }
  return common;
}

export interface Exposure {
  guest: string;
  startNodes: string[];
  /** Nodes that no strict rule keeps it off, and on which it cannot start. */
  badNodes: string[];
}

/** Each HA guest that cannot start on every node. */
export function restrictedGuests(simulation: Simulation): Exposure[] {
  const { cluster, guests } = simulation;
  if (!guests) return [];
  const restricted = cluster.resources.flatMap(({ id, state }) => {
    const startNodes = state === 'ignored' ? undefined : startNodesOf(simulation, id);
    return startNodes ? { guest: id, startNodes } : [];
  });
  if (restricted.length === 0) return [];
  const all = nodesOf(cluster).map(({ name }) => name);
  const allowed = new Map(
    simulation.requirements().confinements.map(({ resource, nodes }) => [resource, nodes]),
  );
  return restricted.map(({ guest, startNodes }) => ({
    guest,
    startNodes,
    badNodes: difference(allowed.get(guest) ?? all, startNodes),
  }));
}

/** Guests that need the same mapped device, and that must be kept apart lest a node run out of them. */
export interface DeviceRivals {
  mapping: string;
  guests: string[];
}

export function deviceRivals(simulation: Simulation): DeviceRivals[] {
  const { cluster } = simulation;
  if (cluster.manager !== 'proxmox') return [];
  const exclusive = cluster.infrastructure?.mappings.filter(
    ({ kind, mediated }) => kind !== 'directory' && !mediated,
  );
  const canMeet = ({ guests }: DeviceRivals): boolean => {
    const { apart, confinements } = simulation.requirements();
    const own = confinements.filter(({ resource }) => guests.includes(resource));
    const nodes = own.flatMap((confinement) => confinement.nodes);
    const haveOwnNodes = own.length === guests.length && uniq(nodes).length === nodes.length;
    return !haveOwnNodes && !apart.some(({ resources }) => isSubset(resources, guests));
  };
  return (exclusive ?? []).flatMap((mapping) => rivalsFor(cluster, mapping)).filter(canMeet);
}

/** With n devices on the node that has fewest, n sets that are each kept apart put at most n guests on a node. */
function rivalsFor({ resources }: ProxmoxCluster, { kind, id, entries }: Mapping): DeviceRivals[] {
  const uses = ({ hardware }: Guest): boolean =>
    hardware?.mappings.some((used) => used.kind === kind && used.id === id) ?? false;
  const users = sortBy(
    resources.filter((resource) => resource.state === 'started' && uses(resource)),
    ['node'],
  );
  if (Object.keys(entries).length < 2) return [];
  const fewest = Math.min(...Object.values(entries));
  return range(Math.min(fewest, users.length))
    .map((turn) => users.filter((_, index) => index % fewest === turn).map((user) => user.id))
    .filter((guests) => guests.length > 1)
    .map((guests) => ({ mapping: id, guests: guests.sort(compareText) }));
}

/** The guests that a failure could leave in error, for want of a rule. */
export function exposedGuests(simulation: Simulation): string[] {
  return uniq([
    ...restrictedGuests(simulation).flatMap(({ guest, badNodes }) => (badNodes.length > 0 ? guest : [])),
    ...deviceRivals(simulation).flatMap(({ guests }) => guests),
  ]);
}

/** Why a guest could not be recovered onto the nodes, with one reason of each kind. */
export function obstaclesOn({ guests }: Simulation, guest: string, nodes: readonly string[]): Reason[] {
  const byCode = new Map<Reason['code'], Reason>();
  for (const node of nodes) {
    for (const reason of guests?.obstacles(guest, node, 'recover') ?? [])
      if (!byCode.has(reason.code)) byCode.set(reason.code, reason);
  }
  return [...byCode.values()];
}
