import type { ProxmoxOptions } from '@berth/model';
import { hasQuorum } from '../quorum';
import type { Host } from './host';

export function isQuorate(hosts: readonly Host[], options: ProxmoxOptions): boolean {
  const voters = hosts.map(({ node, state }) => ({ votes: node.votes, isPresent: state !== 'offline' }));
  return hasQuorum({
    voters,
    deviceVotes: options['quorum-device-votes'],
    isDeviceLost: !options['quorum-device-connected'],
    twoNode: options['two-node'],
  });
}
