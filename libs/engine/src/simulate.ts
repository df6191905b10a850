import type { Cluster } from '@berth/model';
import { PacemakerSimulation } from './pacemaker/simulation';
import { ProxmoxSimulation } from './proxmox/simulation';
import type { Simulation } from './simulation';

/** Compiles a cluster exactly as it stands. `now` is the time for date rules until its first step. */
export function simulate(cluster: Cluster, now: Date): Simulation {
  switch (cluster.manager) {
    case 'proxmox':
      return ProxmoxSimulation.of(cluster);
    case 'pacemaker':
      return PacemakerSimulation.of(cluster, now);
  }
}
