import {
  listOf,
  mappingKindSchema,
  type Guest,
  type HaStatus,
  type Infrastructure,
  type ProxmoxCluster,
  type ProxmoxNode,
} from '@berth/model';
import { sortBy } from 'es-toolkit';
import type { Report } from '../../report';
import { vmidOf, type Facts } from './facts';
import { replicaFinder } from './replication';

/** The cluster with the facts that were read. It keeps those that were not. */
export function withFacts(cluster: ProxmoxCluster, facts: Facts, report: Report): ProxmoxCluster {
  const replicasOf = replicaFinder(facts);
  const equip = <Item extends Guest & { status?: HaStatus | null }>(guest: Item): Item => {
    const vmid = vmidOf(guest.id);
    const config = facts.guests.get(vmid);
    const known = guest.hardware;
    if (config?.id !== guest.id) {
      if (!known || !facts.jobs) return guest;
      return withHardware(guest, { ...known, replicas: replicasOf(vmid, known.volumesOn, known.replicas) });
    }
    const node = config.node ?? guest.node;
    // A recovery moves the configuration alone, so that of a guest which then failed says nothing of its volumes.
    const volumesOn = known && guest.status?.phase === 'error' ? known.volumesOn : node;
    const replicas = replicasOf(vmid, volumesOn, known?.replicas ?? []);
    const sized = { ...guest, cpus: guest.cpus ?? config.cpus, memory: guest.memory ?? config.memory };
    return withHardware(sized, config.hardware && { readOn: node, volumesOn, replicas, ...config.hardware });
  };
  const [resources, guests] = [cluster.resources.map(equip), cluster.guests.map(equip)];
  reportStrangers(cluster, facts, report);
  const infrastructure = infrastructureOf(facts, cluster.infrastructure);
  return {
    ...cluster,
    options: optionsOf(cluster, facts),
    nodes: cluster.nodes.map((node) => withNodeFacts(node, facts)),
    resources,
    guests,
    ...(infrastructure && { infrastructure }),
  };
}

/** A container's CPU limit is its size for the scheduler. */
export function withHardware<Item extends Guest>(guest: Item, hardware: Guest['hardware']): Item {
  // A spread would give every guest a hidden class of its own, which slows all that reads them.
  const equipped = Object.assign({}, guest, { cpus: hardware?.cpuLimit ?? guest.cpus, hardware });
  if (!hardware) delete equipped.hardware;
  return equipped;
}

function withNodeFacts(node: ProxmoxNode, facts: Facts): ProxmoxNode {
  const read = facts.nodes.get(node.name);
  if (!read) return node;
  return {
    ...node,
    ...read,
    cpus: node.cpus ?? read.cpus ?? null,
    memory: node.memory ?? read.memory ?? null,
  };
}

function optionsOf({ options, nodes }: ProxmoxCluster, facts: Facts): ProxmoxCluster['options'] {
  const { release = options.release, quorumDevice } = facts;
  if (!quorumDevice) return { ...options, release };
  // The API does not give a device's votes, but its algorithm fixes them.
  const usualVotes = quorumDevice.lastManStanding ? Math.max(nodes.length - 1, 1) : 1;
  return {
    ...options,
    release,
    'quorum-device-votes': options['quorum-device-votes'] || usualVotes,
    'quorum-device-connected': quorumDevice.connected,
  };
}

function infrastructureOf(facts: Facts, known: Infrastructure | undefined): Infrastructure | undefined {
  const { zones } = facts;
  const listed = facts.guests.size > 0 ? [...facts.listedStorages.values()] : [];
  const storages =
    facts.storages ??
    (known?.storages.length
      ? known.storages
      : sortBy(listed, ['id']).map((storage) => ({ ...storage, nodes: storage.nodes.toSorted() })));
  const mappings = mappingKindSchema.options.flatMap(
    (kind) => facts.mappings.get(kind) ?? known?.mappings.filter((mapping) => mapping.kind === kind) ?? [],
  );
  const vnets =
    zones &&
    facts.vnets
      ?.filter(({ zone }) => zones.has(zone))
      .map(({ id, zone }) => ({ id, ...(zones.get(zone) && { nodes: zones.get(zone) }) }));
  const { monitors, osdHosts, pools = [] } = { ...known?.ceph, ...facts.ceph };
  const infrastructure = {
    storages,
    mappings,
    vnets: vnets ?? known?.vnets ?? [],
    ...(monitors && { ceph: { monitors, ...(osdHosts && { osdHosts }), pools } }),
  };
  const isEmpty = storages.length + mappings.length + infrastructure.vnets.length === 0 && !monitors;
  return isEmpty && !known ? undefined : infrastructure;
}

function reportStrangers({ resources, guests }: ProxmoxCluster, facts: Facts, report: Report): void {
  if (facts.guests.size === 0) return;
  const ids = new Set([...resources, ...guests].map(({ id }) => id));
  const strangers = [...facts.guests.values()].filter(({ id, isTemplate }) => !isTemplate && !ids.has(id));
  if (strangers.length === 0) return;
  const message = `The list of guests lacks ${listOf(strangers.map(({ id }) => id))}, so Berth leaves out their configuration.`;
  report.warn('different-moments', message, strangers[0]!.at);
}

/** A cluster that was read again, with the hardware and the administrator's statements that only the stored one has. */
export function withKnownFacts(read: ProxmoxCluster, stored: ProxmoxCluster): ProxmoxCluster {
  const guests = new Map([...stored.resources, ...stored.guests].map((guest) => [guest.id, guest]));
  const nodes = new Map(stored.nodes.map((node) => [node.name, node]));
  const keepGuest = <Item extends Guest>(guest: Item): Item => {
    const { hardware, runsOn } = guests.get(guest.id) ?? {};
    const stated = runsOn && !guest.runsOn ? { ...guest, runsOn } : guest;
    return hardware && !guest.hardware ? withHardware(stated, following(guest, hardware)) : stated;
  };
  const keepNode = (node: ProxmoxNode): ProxmoxNode => {
    const { bridges, cpuModel, cpus = null, memory = null, attributes } = nodes.get(node.name) ?? {};
    return {
      ...(bridges && { bridges }),
      ...(cpuModel && { cpuModel }),
      ...node,
      cpus: node.cpus ?? cpus,
      memory: node.memory ?? memory,
      attributes: { ...attributes, ...node.attributes },
    };
  };
  return {
    ...(stored.infrastructure && { infrastructure: stored.infrastructure }),
    ...read,
    options: {
      ...read.options,
      release: read.options.release ?? stored.options.release,
      'guests-run-anywhere': read.options['guests-run-anywhere'] || stored.options['guests-run-anywhere'],
    },
    nodes: read.nodes.map(keepNode),
    resources: read.resources.map(keepGuest),
    guests: read.guests.map(keepGuest),
  };
}

/** A guest that runs on another node has its volumes there. A replication job to that node has turned round. */
function following(guest: Guest, hardware: NonNullable<Guest['hardware']>): Guest['hardware'] {
  const { volumesOn: from, replicas } = hardware;
  if (!guest.running || guest.node === from) return hardware;
  return {
    ...hardware,
    readOn: guest.node,
    volumesOn: guest.node,
    replicas: replicas.map((replica) => (replica.node === guest.node ? { ...replica, node: from } : replica)),
  };
}
