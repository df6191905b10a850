import { sumBy } from 'es-toolkit';

export interface Electorate {
  voters: { votes: number; isPresent: boolean }[];
  deviceVotes: number;
  /** A device that is disconnected casts no votes, though they are still expected. */
  isDeviceLost?: boolean;
  /** Corosync's two_node. It turns that off by itself where there is a device or a third node. */
  twoNode: boolean;
}

/** Quorum as corosync counts it, under either manager. */
export function hasQuorum({ voters, deviceVotes, isDeviceLost, twoNode }: Electorate): boolean {
  if (voters.length === 0) return true;
  const present = sumBy(voters, ({ votes, isPresent }) => (isPresent ? votes : 0));
  // A quorum device only lends its votes to a part of the cluster that is still alive.
  if (present === 0) return false;
  if (twoNode && voters.length === 2 && deviceVotes === 0) return true;
  return 2 * (present + (isDeviceLost ? 0 : deviceVotes)) > sumBy(voters, ({ votes }) => votes) + deviceVotes;
}
