import type { Cluster } from './cluster';
import type { Placement } from './result';

/** A cluster with where its resources are. A `Simulation` is one. */
interface Placed {
  cluster: Cluster;
  placement(): Placement;
}

/** By node: what runs there that HA does not manage, and so will neither move nor recover. */
export function unmanagedByNode(state: Placed): Map<string, string[]> {
  const { cluster } = state;
  const byNode = new Map(cluster.nodes.map(({ name }): [string, string[]] => [name, []]));
  switch (cluster.manager) {
    case 'proxmox':
      for (const guest of cluster.guests) if (guest.running) byNode.get(guest.node)?.push(guest.id);
      for (const { id, node, running, state: wanted } of cluster.resources)
        if (running && wanted === 'ignored') byNode.get(node)?.push(id);
      return byNode;
    case 'pacemaker': {
      const places = state.placement();
      for (const { id } of cluster.resources)
        if (places[id]?.state === 'ignored') for (const node of places[id].nodes) byNode.get(node)?.push(id);
      return byNode;
    }
  }
}

export interface LeftBehind {
  node: string;
  /** They went down with it. Otherwise they still run there, while it is in maintenance. */
  isDown: boolean;
  guests: string[];
}

/** What HA does not manage, on the nodes that a step takes out of service. */
export function leftBehind(before: Placed, after: Placed): LeftBehind[] {
  const earlier = new Map(before.cluster.nodes.map(({ name, state }) => [name, state]));
  const leaving = after.cluster.nodes.filter(
    ({ name, state }) => state !== 'online' && earlier.get(name) !== state && earlier.get(name) !== 'offline',
  );
  if (leaving.length === 0) return [];
  const [was, is] = [unmanagedByNode(before), unmanagedByNode(after)];
  return leaving.flatMap(({ name: node, state }) => {
    const isDown = state === 'offline';
    const guests = (isDown ? was : is).get(node) ?? [];
    return guests.length > 0 ? [{ node, isDown, guests }] : [];
  });
}
