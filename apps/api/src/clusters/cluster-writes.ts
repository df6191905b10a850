import { Refusal, type PreviewRequest, type Results, type StepResult } from '@berth/model';
import { Injectable } from '@nestjs/common';
import type { Actor } from '../http';
import { ClusterStore } from './storage/cluster-store';
import type { StoredCluster } from './storage/stored-cluster';
import { ClusterWork } from './work/cluster-work';

export interface Write {
  actor: Actor;
  /** Builds the steps from the very revision that they are applied to. It can refuse by throwing. */
  plan: (current: StoredCluster) => PreviewRequest;
  /** Refuse unless the cluster is at this revision. */
  revision?: number;
  dryRun?: boolean;
  summary?: string;
}

/** Sends a write to the live cluster that `stored` mirrors. It runs outside any transaction. */
export type LiveWriter = (stored: StoredCluster, request: PreviewRequest, write: Write) => Promise<Results>;

/** The one path of every write: a preview, and then a commit of the state that it ends in. */
@Injectable()
export class ClusterWrites {
  private liveWriter: LiveWriter | undefined;

  constructor(
    private readonly store: ClusterStore,
    private readonly work: ClusterWork,
  ) {}

  divertConnected(writer: LiveWriter): void {
    this.liveWriter = writer;
  }

  async apply(name: string, write: Write): Promise<Results> {
    const seen = await this.store.read(name);
    if (write.dryRun) {
      return {
        revision: seen.revision,
        ...(await this.work.ask('preview', seen.simulation, planned(seen, write))),
      };
    }
    if (seen.connected && this.liveWriter) return this.liveWriter(seen, planned(seen, write), write);

    let results: StepResult[] = [];
    const { revision } = await this.store.update(name, async (current) => {
      requireStandalone(current);
      const request = planned(current, write);
      const { steps, objection, end, diff } = await this.work.play(current.simulation, request);
      if (objection) throw new Refusal(objection.code, objection.message, { steps });
      results = steps;
      return {
        kind: 'changes',
        actor: write.actor,
        summary: write.summary,
        next: end,
        steps: request.steps,
        diff,
        moves: steps.flatMap(({ moves }) => moves),
      };
    });
    return { revision, steps: results };
  }
}

function planned(current: StoredCluster, { plan, revision }: Write): PreviewRequest {
  requireRevision(current, revision);
  return plan(current);
}

export function requireRevision({ revision }: StoredCluster, expected: number | undefined): void {
  if (expected === undefined || expected === revision) return;
  const message = `The cluster is at revision ${revision}, not ${expected}. Preview again, then apply.`;
  throw new Refusal('stale-revision', message, { revision }, 'conflict');
}

export function requireStandalone({ connected }: StoredCluster): void {
  if (!connected) return;
  throw new Refusal(
    'cluster-connected',
    'This cluster mirrors a live one, which alone decides its state.',
    {},
    'conflict',
  );
}
