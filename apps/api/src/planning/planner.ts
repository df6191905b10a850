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
    metrics.clusterGauge(
      'berth_survives_any_failure',
      '1 if Berth has checked that the resources run after any single node failure, else 0.',
      () => this.samples(({ passes }) => Number(passes)),
    );
    metrics.clusterGauge(
      'berth_failures_not_survived',
      'Single node failures that the resources do not survive, or that Berth could not check.',
      () => this.samples(({ notSurvived, notChecked }) => notSurvived + notChecked),
    );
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

  /** A cluster whose sweep fails has no sample, rather than a wrong one. */
  private async samples(valueOf: (verdict: Resilience['verdict']) => number): Promise<ClusterSample[]> {
    const results = await Promise.allSettled(
      (await this.store.names()).map(async (cluster) => {
        const { verdict } = await this.baseline(await this.store.read(cluster));
        return { cluster, value: valueOf(verdict) };
      }),
    );
    return results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  }
}
