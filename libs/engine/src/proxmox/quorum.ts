import type { ProxmoxCluster } from '@berth/model';
import { sumBy } from 'es-toolkit';

export function isQuorate({ nodes, options }: ProxmoxCluster): boolean {
  if (nodes.length === 0) return true;
  const present = sumBy(nodes, ({ state, votes }) => (state === 'offline' ? 0 : votes));
  const device = options['quorum-device-votes'];
  // A quorum device only lends its votes to a part of the cluster that is still alive.
  if (present === 0) return false;
  // Corosync turns two_node off by itself where there is a device or a third node.
  if (options['two-node'] && nodes.length === 2 && device === 0) return true;
  return 2 * (present + device) > sumBy(nodes, ({ votes }) => votes) + device;
}
