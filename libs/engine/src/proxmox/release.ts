import type { ProxmoxOptions } from '@berth/model';
import { mapValues } from 'es-toolkit';

/** The first release of pve-ha-manager with each behaviour that older ones lack. */
const SINCE = {
  /** Before it, the node with the most together partners wins even if a separate partner bars it. */
  barsBeforeVotes: '5.0.5',
  /** Before it, each together rule is checked alone, and not with those that share a member. */
  checksTogetherSets: '5.0.7',
  /** Before it, a moving resource draws its together partners to its source too. */
  votesForTargetOnly: '5.1.0',
  countsGuestsOutsideHa: '5.1.2',
};

export type Behaviours = Record<keyof typeof SINCE, boolean>;

/** An unknown release counts as the newest. */
export function behavioursOf({ release }: ProxmoxOptions): Behaviours {
  return mapValues(SINCE, (since) => release === null || ordinal(release) >= ordinal(since));
}

const ordinal = (version: string): number =>
  version.split('.').reduce((sum, part) => sum * 1000 + Number(part), 0);
