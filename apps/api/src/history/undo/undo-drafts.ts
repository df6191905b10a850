import { Refusal, type Step } from '@berth/model';
import { Injectable } from '@nestjs/common';
import { ClusterWork, type StoredCluster } from '../../clusters';
import { History } from '../history';
import type { Undo } from '../history.schemas';
import { invert } from './undo';

@Injectable()
export class UndoDrafts {
  constructor(
    private readonly history: History,
    private readonly work: ClusterWork,
  ) {}

  async draft(stored: StoredCluster, revision: number): Promise<Undo> {
    const entry = await this.history.entry(stored, revision);
    if (entry.kind === 'create') {
      throw new Refusal(
        'cannot-undo',
        "This entry is the cluster's creation. To undo it, delete the cluster.",
      );
    }
    const { steps, clashes, notes } = invert(entry, stored.simulation.cluster);
    const conflicts = await this.history.trace(stored, revision, clashes);
    return { revision: stored.revision, steps, conflicts, notes, ...(await this.preview(stored, steps)) };
  }

  /** A draft that the cluster no longer takes is still worth showing, with the cause. */
  private async preview(
    { simulation }: StoredCluster,
    steps: Step[],
  ): Promise<Pick<Undo, 'preview' | 'objection'>> {
    try {
      const { steps: preview, objection } = await this.work.ask('preview', simulation, { steps });
      return { preview, objection };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { preview: [], objection: { code: error.code, message: error.message } };
    }
  }
}
