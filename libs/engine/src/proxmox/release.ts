import type { ProxmoxOptions } from '@berth/model';

/** The first release of pve-ha-manager with each behaviour that older ones lack. */
const SINCE = {
  countsGuestsOutsideHa: '5.1.2',
  presentColocation: '5.1.0',
};

/** An unknown release counts as the newest. */
export function releaseHas({ release }: ProxmoxOptions, behaviour: keyof typeof SINCE): boolean {
  return release === null || ordinal(release) >= ordinal(SINCE[behaviour]);
}

const ordinal = (version: string): number =>
  version.split('.').reduce((sum, part) => sum * 1000 + Number(part), 0);
