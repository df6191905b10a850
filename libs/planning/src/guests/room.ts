import type { Simulation } from '@berth/engine';
import { judgeLoad, type Guest, type NodeLoad } from '@berth/model';
import { sortBy } from 'es-toolkit';

/** A node's load once a guest runs on it too. */
export function withGuest(load: NodeLoad, guest: Guest): NodeLoad {
  const meters = load.meters.map((meter) => {
    const [configured, used] =
      meter.unit === 'bytes' ? [guest.memory, guest.usedMemory] : [guest.cpus, guest.usedCpus];
    return {
      ...meter,
      configured: meter.configured + (configured ?? 0),
      used: meter.used === null ? null : meter.used + used,
    };
  });
  return { ...load, running: load.running + 1, meters };
}

export const percentFull = (load: NodeLoad): number => judgeLoad(load).peak?.percent ?? 0;

/** How full each node would be with a resource on it. Only a guest has a size that the manager does not heed. */
export function fullnessWith(simulation: Simulation, id: string): Map<string, number> {
  const resource = simulation.cluster.resources.find((other) => other.id === id);
  const guest = resource && 'usedMemory' in resource ? resource : undefined;
  return new Map(
    simulation.loads().map((load) => {
      const isThere = guest?.running && guest.node === load.node;
      return [load.node, percentFull(guest && !isThere ? withGuest(load, guest) : load)];
    }),
  );
}

export function roomiestFirst(simulation: Simulation, id: string, nodes: readonly string[]): string[] {
  const fullness = fullnessWith(simulation, id);
  return sortBy(
    nodes.map((node) => ({ node })),
    [({ node }) => fullness.get(node)],
  ).map(({ node }) => node);
}
