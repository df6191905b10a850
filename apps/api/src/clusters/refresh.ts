import { Refusal, type Cluster } from '@berth/model';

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
