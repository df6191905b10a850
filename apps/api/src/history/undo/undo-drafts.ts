import { Refusal, type Cluster, type Step } from '@berth/model';
import { Injectable } from '@nestjs/common';
import { ClusterWork, type StoredCluster } from '../../clusters';
import { ship } from '../../clusters/work/shipment';
import { parseInSlices } from '../../workers/sliced-json';
import { WorkerPool } from '../../workers/worker-pool';
import { History } from '../history';
import type { Undo } from '../history.schemas';
import { invert, type Inverse } from './undo';
import type undo from './undo.worker';

const MOST_EDITS_INLINE = 1000;
const OWN_RECORD =
  'This entry left the cluster as it was. Node pools and connections are changed back by hand.';

@Injectable()
export class UndoDrafts {
  constructor(
    private readonly history: History,
    private readonly work: ClusterWork,
    private readonly pool: WorkerPool,
  ) {}

  async draft(stored: StoredCluster, revision: number): Promise<Undo> {
    const entry = await this.history.unparsed(stored, revision);
    if (entry.kind === 'create') {
      throw new Refusal(
        'cannot-undo',
        "This entry is the cluster's creation. To undo it, delete the cluster.",
      );
    }
    const { steps, clashes, notes } = await this.invert(entry, stored.simulation.cluster);
    if (entry.summary && entry.counts.changes + entry.counts.edits === 0) notes.push(OWN_RECORD);
    const conflicts = await this.history.trace(stored, revision, clashes);
    return { revision: stored.revision, steps, conflicts, notes, ...(await this.preview(stored, steps)) };
  }

  private async invert(
    { counts, content }: Awaited<ReturnType<History['unparsed']>>,
    cluster: Cluster,
  ): Promise<Inverse> {
    if (counts.edits + counts.changes <= MOST_EDITS_INLINE)
      return invert(await parseInSlices(content), cluster);
    return parseInSlices(
      await ship(cluster, (shipment) => this.pool.run<typeof undo>('undo', { shipment, content })),
    );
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
