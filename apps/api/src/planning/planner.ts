import type { Resilience } from '@berth/planning';
import { Injectable } from '@nestjs/common';
import { ClusterStore, type StoredCluster } from '../clusters';
import { Compute, type AnswerOf, type InputOf, type Json, type JobName, type Limits } from '../compute';
import { Metrics, type ClusterSample } from '../operations/metrics';
import { DEFAULT_TIME_LIMIT, type Question } from './planning.schemas';

/** A question ends itself at its time limit, with what it has. Only one that fails to is stopped this much later. */
const GRACE_SECONDS = 30;

export function limitsOf({ timeLimit = DEFAULT_TIME_LIMIT }: Question): Limits {
  return { isLong: true, seconds: timeLimit + GRACE_SECONDS };
}

@Injectable()
export class Planner {
  constructor(
    private readonly store: ClusterStore,
    private readonly compute: Compute,
    metrics: Metrics,
  ) {
    const help = 'Single node failures that would strand a resource or lose quorum.';
    metrics.clusterGauge('berth_failures_not_survived', help, () => this.samples());
  }

  ask<Name extends JobName>(
    job: Name,
    stored: StoredCluster,
    question: Question & InputOf<Name>,
  ): Promise<Json<AnswerOf<Name>>> {
    return this.compute.json(job, stored, question, limitsOf(question));
  }

  baseline(stored: StoredCluster): Promise<Resilience> {
    return this.compute.cached('baseline', stored, limitsOf({}));
  }

  /** A cluster whose sweep fails or is cut short has no sample, rather than one that is too low. */
  private async samples(): Promise<ClusterSample[]> {
    const names = await this.store.names();
    const results = await Promise.allSettled(
      names.map(async (cluster) => {
        const { verdict } = await this.baseline(await this.store.read(cluster));
        return verdict.complete ? [{ cluster, value: verdict.notSurvived }] : [];
      }),
    );
    return results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  }
}
