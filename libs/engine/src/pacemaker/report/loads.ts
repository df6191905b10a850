import type { NodeLoad } from '@berth/model';
import type { Scheduler } from '../scheduler';

export function loadsOf(scheduler: Scheduler): NodeLoad[] {
  const { hosts, config, capacityNames, baseline } = scheduler;
  const { demands, componentIndexes } = config;
  const width = config.dimensions.length;
  const running = hosts.map(() => 0);
  const configured = new Float64Array(hosts.length * width);
  const add = (resource: number, node: number): void => {
    running[node]!++;
    for (let i = 0; i < width; i++) configured[node * width + i]! += demands[resource * width + i]!;
  };
  for (const { spec, activities } of scheduler.resources)
    if (spec.kind === 'primitive') for (const { host } of activities) add(spec.index, host.index);
  const nodes = baseline?.record.bookings.nodes ?? [];
  for (let resource = 0; resource < nodes.length; resource++)
    if (nodes[resource]! >= 0 && scheduler.settled[componentIndexes[resource]!])
      add(resource, nodes[resource]!);

  return hosts.map((host) => ({
    node: host.name,
    running: running[host.index]!,
    unsized: 0,
    meters: capacityNames.map((name, i) => ({
      name,
      unit: 'units',
      capacity: Object.hasOwn(host.capacities, name) ? host.capacity(name) : null,
      configured: i < width ? configured[host.index * width + i]! : 0,
      used: null,
    })),
  }));
}
