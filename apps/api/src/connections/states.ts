import { simulate, type Simulation } from '@berth/engine';
import { Refusal, type ProxmoxCluster } from '@berth/model';
import { withLastKnown, type Survey } from '@berth/proxmox';

export const simulateNow = (cluster: ProxmoxCluster): Simulation => simulate(cluster, new Date());

export function proxmoxOf({ cluster }: Simulation): ProxmoxCluster {
  if (cluster.manager === 'proxmox') return cluster;
  throw new Refusal('wrong-manager', 'This works only on a Proxmox cluster.');
}

/** A read as it is stored: with what only earlier reads could tell. */
export function completed({ cluster }: Survey, known: Simulation): ProxmoxCluster {
  return withLastKnown(cluster, proxmoxOf(known));
}
