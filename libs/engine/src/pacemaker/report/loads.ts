import type { NodeLoad } from '@berth/model';
import type { Scene } from '../state/scene';

export function loadsOf({ hosts, units, capacityNames }: Scene): NodeLoad[] {
  const loads = hosts.map((host): NodeLoad => ({
    node: host.name,
    running: 0,
    unsized: 0,
    meters: capacityNames.map((name) => {
      const capacity = Object.hasOwn(host.capacities, name) ? host.capacity(name) : null;
      return { name, unit: 'units', capacity, configured: 0, used: null };
    }),
  }));
  for (const { blueprint, activities } of units) {
    for (const { host } of blueprint.kind === 'primitive' ? activities : []) {
      const load = loads[host.index]!;
      load.running++;
      blueprint.definition.demand.forEach((amount, i) => (load.meters[i]!.configured += amount));
    }
  }
  return loads;
}
