import type { NodeLoad } from '@berth/model';
import type { ClusterState } from '../state/cluster-state';

export function loadsOf({ hosts, resources, capacityNames }: ClusterState): NodeLoad[] {
  const loads = hosts.map((host): NodeLoad => ({
    node: host.name,
    running: 0,
    unsized: 0,
    meters: capacityNames.map((name) => {
      const capacity = Object.hasOwn(host.capacities, name) ? host.capacity(name) : null;
      return { name, unit: 'units', capacity, configured: 0, used: null };
    }),
  }));
  for (const { spec, activities } of resources) {
    for (const { host } of spec.kind === 'primitive' ? activities : []) {
      const load = loads[host.index]!;
      load.running++;
      spec.definition.demand.forEach((amount, i) => (load.meters[i]!.configured += amount));
    }
  }
  return loads;
}
