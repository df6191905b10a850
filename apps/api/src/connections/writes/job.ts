import type { Simulation } from '@berth/engine';
import type { Step, StepResult } from '@berth/model';
import type { Plan } from '@berth/proxmox';
import type { StoredCluster, Write } from '../../clusters';

/** A write to a connected cluster, previewed and planned from one state of it. */
export interface Job {
  stored: StoredCluster;
  write: Write;
  steps: Step[];
  start: Simulation;
  end: Simulation;
  /** These two have an item for each step. */
  results: StepResult[];
  plans: Plan[];
}
