import type { ProxmoxCluster } from '@berth/model';
import { hasQuorum } from '../quorum';

export function isQuorate({ nodes, options }: ProxmoxCluster): boolean {
  return hasQuorum({
    voters: nodes.map(({ votes, state }) => ({ votes, isPresent: state !== 'offline' })),
    deviceVotes: options['quorum-device-votes'],
    twoNode: options['two-node'],
  });
}
