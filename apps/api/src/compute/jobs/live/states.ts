import { simulate, type Simulation } from '@berth/engine';
import { Refusal, type ProxmoxCluster } from '@berth/model';

export const simulateNow = (cluster: ProxmoxCluster): Simulation => simulate(cluster, new Date());

export function proxmoxOf({ cluster }: Simulation): ProxmoxCluster {
  if (cluster.manager === 'proxmox') return cluster;
  throw new Refusal('wrong-manager', 'This works only on a Proxmox cluster.');
}
