import { changedPlaces } from '@berth/engine';
import { Refusal, type Cluster, type Move, type Placement, type ProxmoxCluster } from '@berth/model';
import { isUseWorthStoring, withLastKnown, withUseOf } from '@berth/proxmox';
import { difference, isEqual } from 'es-toolkit';

// What to store when a cluster that is stored already has been read again.

/** Proxmox's files have no place for a node's rack or site, so importing again keeps those entered in Berth. */
export function reimported(stored: Cluster, imported: Cluster): Cluster {
  if (stored.manager !== imported.manager) {
    const message = `These are ${imported.manager} files, but this is a ${stored.manager} cluster.`;
    throw new Refusal('wrong-manager', message);
  }
  if (imported.manager !== 'proxmox') return imported;
  const attributes = new Map(stored.nodes.map((node) => [node.name, node.attributes]));
  const nodes = imported.nodes.map((node) => ({
    ...node,
    attributes: { ...attributes.get(node.name), ...node.attributes },
  }));
  return { ...imported, nodes };
}

/** Nothing if the read has no news that are worth a revision. */
export function synced(stored: ProxmoxCluster, read: ProxmoxCluster): ProxmoxCluster | undefined {
  const live = withLastKnown(read, stored);
  const after = isUseWorthStoring(live, stored) ? live : withUseOf(live, stored);
  return isEqual(after, stored) ? undefined : after;
}

/** What is on another node than at the read before. Neither read tells how it got there, or why. */
export function observedMoves(before: Placement, after: Placement): Move[] {
  const reason = { code: 'observed', message: 'It was there when the cluster was read again.' } as const;
  return Object.entries(changedPlaces(before, after)).flatMap(([resource, { nodes }]) => {
    const earlier = before[resource]?.nodes ?? [];
    const arrivals = difference(nodes, earlier);
    return difference(earlier, nodes)
      .slice(0, arrivals.length)
      .map((from, index): Move => ({ resource, from, to: arrivals[index]!, action: 'observed', reason }));
  });
}
