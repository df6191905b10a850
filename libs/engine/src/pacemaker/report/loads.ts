import type { NodeLoad } from '@berth/model';
import type { Scheduler } from '../scheduler';
import type { Host } from '../state/host';

export function loadsOf(scheduler: Scheduler): NodeLoad[] {
  const { hosts, config, capacityNames } = scheduler;
  const loads = hosts.map((host): NodeLoad => ({
    node: host.name,
    running: 0,
    unsized: 0,
    meters: capacityNames.map((name) => {
      const capacity = Object.hasOwn(host.capacities, name) ? host.capacity(name) : null;
      return { name, unit: 'units', capacity, configured: 0, used: null };
    }),
  }));
  const add = (host: Host | undefined, demand: number[]): void => {
    if (!host) return;
    const load = loads[host.index]!;
    load.running++;
    for (let i = 0; i < demand.length; i++) load.meters[i]!.configured += demand[i]!;
  };
  for (const spec of config.catalog.all) {
    if (spec.kind !== 'primitive') continue;
    const { demand } = spec.definition;
    if (scheduler.includes(spec))
      for (const { host } of scheduler.resource(spec).activities) add(host, demand);
    else add(scheduler.settledHost(spec), demand);
  }
  return loads;
}
