import type { ProxmoxCluster } from '@berth/model';
import type { Board } from './board';

/** The board's cluster with all that the manager did and remembers. Untouched items stay the same objects. */
export function writeBack({ cluster, edited, roster, hosts }: Board): ProxmoxCluster {
  let { resources } = cluster;
  for (const service of edited) {
    if (!service.touched) continue;
    if (resources === cluster.resources) resources = [...resources];
    service.resource = resources[roster.positions[service.index]!] = service.toResource();
  }

  const nodes = cluster.nodes.map(({ name }) => hosts[roster.nodeIndex.get(name)!]!.node);
  const dead = new Set(nodes.filter(({ state }) => state === 'offline').map(({ name }) => name));
  const guests = cluster.guests.map((guest) =>
    guest.running && dead.has(guest.node) ? { ...guest, running: false } : guest,
  );
  return { ...cluster, nodes, resources, guests };
}
