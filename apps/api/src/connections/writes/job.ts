import type { Step } from '@berth/model';
import type { Call } from '@berth/proxmox';
import type { StoredCluster } from '../../clusters';
import type { AnswerOf } from '../../compute';
import type { Actor } from '../../http';

/** A write to a connected cluster, previewed and planned from one state of it. */
export interface Job extends AnswerOf<'planLiveWrite'> {
  /** The stored cluster, with that state as its contents. */
  start: StoredCluster;
  actor: Actor;
  steps: Step[];
}

export const callsOf = ({ plans }: Job): Call[] => plans.flatMap(({ calls }) => calls);
