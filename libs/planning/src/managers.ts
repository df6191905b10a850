import type { Manager } from '@berth/model';

/** What a search for a plan has to know of how a manager behaves. */
interface Traits {
  /** A manual move leaves a constraint behind, which is then part of the state. */
  movesLeaveConstraints: boolean;
  /** It places everything afresh after each change, so that one move can bring about others. */
  placesAfresh: boolean;
}

export const MANAGER_TRAITS: Record<Manager, Traits> = {
  proxmox: { movesLeaveConstraints: false, placesAfresh: false },
  pacemaker: { movesLeaveConstraints: true, placesAfresh: true },
};
