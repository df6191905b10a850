import type { Guest } from '@berth/model';
import type { Host } from './host';

export type Footprint = Pick<Guest, 'cpus' | 'memory' | 'usedCpus' | 'usedMemory'>;

/** Resources come in many object shapes, which makes reading their fields slow. Footprints have one. */
export function footprintOf({ cpus, memory, usedCpus, usedMemory }: Guest): Footprint {
  return { cpus, memory, usedCpus, usedMemory };
}

/** The CPUs that a guest is configured with on a host. 0 stands for all of the host's. */
export function cpusOn({ cpus }: Footprint, host: Host): number {
  return cpus === 0 ? (host.node.cpus ?? 0) : (cpus ?? 0);
}
