import { preview, type Simulation } from '@berth/engine';
import type { Step } from '@berth/model';
import type { Progress } from '@berth/planning';
import type { Heading } from '../messages';

/** What every job starts from. */
export interface Start extends Heading {
  simulation: Simulation;
  now: Date;
  report: (progress: Progress) => void;
}

export interface Draft {
  steps?: Step[];
  now?: string;
}

/** The cluster as a draft would leave it. */
export function afterDraft({ simulation, now: present }: Start, { steps = [], now }: Draft): Simulation {
  return preview(simulation, { steps, now }, present).end;
}
