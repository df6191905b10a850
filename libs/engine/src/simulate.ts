import { Refusal, type Cluster } from '@berth/model';
import { ProxmoxSimulation } from './proxmox/simulation';
import type { Simulation } from './simulation';

/** Compiles a cluster exactly as it stands. `now` is the time for date rules until its first step. */
export function simulate(cluster: Cluster, _now: Date): Simulation {
  if (cluster.manager === 'proxmox') return ProxmoxSimulation.of(cluster);
  throw new Refusal('unsupported-manager', `Berth does not model ${cluster.manager} clusters.`);
}
