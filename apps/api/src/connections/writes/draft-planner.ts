import type { Simulation } from '@berth/engine';
import { Refusal, type Step } from '@berth/model';
import type { Plan } from '@berth/proxmox';
import { Injectable } from '@nestjs/common';
import { sumBy } from 'es-toolkit';
import { effortToPlay, needsWorker } from '../../clusters/work/effort';
import { WorkerPool } from '../../workers/worker-pool';
import { proxmoxOf } from '../states';
import { planDraft } from './draft-plan';
import type planJob from './draft-plan.worker';

/** Each change takes a read and a write on the cluster. */
const MOST_CHANGES = 1000;
/** Ordering rule edits can take a check of the rules for each pair of them. */
const MOST_CHANGES_INLINE = 10;

@Injectable()
export class DraftPlanner {
  constructor(private readonly pool: WorkerPool) {}

  /** One plan for each step. */
  async plan(start: Simulation, steps: Step[]): Promise<Plan[]> {
    const cluster = proxmoxOf(start);
    const count = sumBy(steps, ({ changes }) => changes.length);
    if (count > MOST_CHANGES) {
      throw new Refusal('past-limit', `At most ${MOST_CHANGES} changes go to a live cluster at a time.`);
    }
    const isQuick = count <= MOST_CHANGES_INLINE && !needsWorker(effortToPlay(cluster, steps));
    return isQuick
      ? planDraft(start, steps)
      : this.pool.run<typeof planJob>('draft-plan', { cluster, steps });
  }
}
