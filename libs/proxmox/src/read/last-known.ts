import { withKnownFacts } from '@berth/formats';
import { guestSchema, type Guest, type ProxmoxCluster, type ProxmoxNode } from '@berth/model';
import { omit, pick } from 'es-toolkit';

/** How far a node's use must change, as a share of its size, to be worth a new revision. */
const NOTABLE_SHARE = 0.05;

const FORGOTTEN = ['name', 'tags', 'cpus', 'memory', 'usedCpus', 'usedMemory'] as const;

function blend(
  read: ProxmoxCluster,
  known: ProxmoxCluster,
  node: (read: ProxmoxNode, known: ProxmoxNode) => Partial<ProxmoxNode>,
  guest: (read: Guest, known: Guest) => Partial<Guest>,
): ProxmoxCluster {
  const nodes = new Map(known.nodes.map((item) => [item.name, item]));
  const guests = new Map([...known.resources, ...known.guests].map((item) => [item.id, item]));
  const blendGuest = <Item extends Guest>(item: Item): Item => {
    const before = guests.get(item.id);
    return before ? { ...item, ...guest(item, before) } : item;
  };
  return {
    ...read,
    nodes: read.nodes.map((item) => {
      const before = nodes.get(item.name);
      return before ? { ...item, ...node(item, before) } : item;
    }),
    resources: read.resources.map(blendGuest),
    guests: read.guests.map(blendGuest),
  };
}

/** Fills in what a sync does not tell: hardware, and the sizes and names that Proxmox forgets while a node is offline. */
export function withLastKnown(read: ProxmoxCluster, known: ProxmoxCluster): ProxmoxCluster {
  const offline = new Set(read.nodes.filter(({ state }) => state === 'offline').map(({ name }) => name));
  const filled = blend(
    withKnownFacts(read, known),
    known,
    (node, before) => (node.state === 'offline' ? pick(before, ['overheadCpus', 'overheadMemory']) : {}),
    (guest, before) => {
      const { node, hardware } = guest;
      // A recovery leaves local volumes on the node that failed. Any other move takes them along.
      const hasMigrated =
        node !== before.node && hardware?.volumesOn === before.node && !offline.has(before.node);
      return {
        ...(guest.memory === null && {
          ...pick(before, FORGOTTEN),
          running: before.running && !offline.has(node),
        }),
        ...(hasMigrated && { hardware: { ...hardware, readOn: node, volumesOn: node } }),
      };
    },
  );
  // A template on an offline node no longer says that it is one.
  const seen = new Set([...known.resources, ...known.guests].map(({ id }) => id));
  const guests = filled.guests.filter(({ id, memory }) => memory !== null || seen.has(id));
  return withOwnSettings({ ...filled, guests }, known);
}

/** A cluster with what only Berth is told, taken from another. The API does not give corosync's two_node. */
export function withOwnSettings(cluster: ProxmoxCluster, source: ProxmoxCluster): ProxmoxCluster {
  const statements = new Map([...source.resources, ...source.guests].map(({ id, runsOn }) => [id, runsOn]));
  const withStatement = <Item extends Guest>(guest: Item): Item => {
    const runsOn = statements.get(guest.id);
    if (runsOn === guest.runsOn) return guest;
    return runsOn ? { ...guest, runsOn } : (omit(guest, ['runsOn']) as Item);
  };
  const attributes = new Map(source.nodes.map((node) => [node.name, node.attributes]));
  return {
    ...cluster,
    options: { ...cluster.options, ...pick(source.options, ['two-node', 'guests-run-anywhere']) },
    nodes: cluster.nodes.map((node) => ({ ...node, attributes: attributes.get(node.name) ?? {} })),
    resources: cluster.resources.map(withStatement),
    guests: cluster.guests.map(withStatement),
  };
}

/** The HA configuration that a write was previewed to end in, with the guests where and as they were last seen. */
export function withConfigurationOf(known: ProxmoxCluster, previewed: ProxmoxCluster): ProxmoxCluster {
  const seen = new Map([...known.resources, ...known.guests].map((guest) => [guest.id, guest]));
  const statuses = new Map(known.resources.map(({ id, status }) => [id, status]));
  const asSeen = <Item extends Guest>(guest: Item): Item => ({
    ...guest,
    ...guestSchema.parse(seen.get(guest.id) ?? guest),
  });
  return {
    ...known,
    ...pick(previewed, ['options', 'rules', 'groups']),
    resources: previewed.resources.map((each) => ({
      ...asSeen(each),
      status: statuses.get(each.id) ?? null,
    })),
    guests: previewed.guests.map(asSeen),
  };
}

/** A read with the CPU and memory use of an earlier one, so that only real changes tell them apart. */
export function withUseOf(read: ProxmoxCluster, known: ProxmoxCluster): ProxmoxCluster {
  return blend(
    read,
    known,
    (_node, before) => pick(before, ['overheadCpus', 'overheadMemory']),
    (guest, before) => (guest.running === before.running ? pick(before, ['usedCpus', 'usedMemory']) : {}),
  );
}

/** Use wavers from one read to the next. Only the dynamic scheduler decides by it. */
export function isUseWorthStoring(read: ProxmoxCluster, known: ProxmoxCluster): boolean {
  if (read.options.scheduler === 'dynamic') return true;
  const before = useByNode(known);
  const after = useByNode(read);
  return read.nodes.some(({ name, cpus, memory }) => {
    const [was, is] = [before.get(name), after.get(name)!];
    return (
      !was ||
      Math.abs(is.cpus - was.cpus) > NOTABLE_SHARE * (cpus ?? Infinity) ||
      Math.abs(is.memory - was.memory) > NOTABLE_SHARE * (memory ?? Infinity)
    );
  });
}

function useByNode({
  nodes,
  resources,
  guests,
}: ProxmoxCluster): Map<string, { cpus: number; memory: number }> {
  const use = new Map(
    nodes.map((node) => [node.name, { cpus: node.overheadCpus, memory: node.overheadMemory }]),
  );
  for (const guest of [...resources, ...guests]) {
    const sum = use.get(guest.node);
    if (!sum || !guest.running) continue;
    sum.cpus += guest.usedCpus;
    sum.memory += guest.usedMemory;
  }
  return use;
}
