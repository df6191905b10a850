import type { Cluster } from '@berth/model';

/** Proxmox's files have no place for a node's rack or site, so importing again keeps those entered in Berth. */
export function keepingLocalFacts(stored: Cluster, imported: Cluster): Cluster {
  if (imported.manager !== 'proxmox') return imported;
  const attributes = new Map(stored.nodes.map((node) => [node.name, node.attributes]));
  const nodes = imported.nodes.map((node) => ({
    ...node,
    attributes: { ...attributes.get(node.name), ...node.attributes },
  }));
  return { ...imported, nodes };
}
