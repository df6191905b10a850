import type { Simulation } from '@berth/engine';
import type { Resilience } from '@berth/planning';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { ClusterStore } from '../clusters';
import { Metrics, type ClusterSample } from '../operations/metrics';
import { Planner } from './planner';

/** Date rules let the answer change without a new revision. */
const KEEP_MS = 60_000;

/** Each stored cluster's sweep of single failures, which heads its board and is what drafts are compared with. */
@Injectable()
export class Baselines implements OnModuleInit {
  private readonly known = new WeakMap<Simulation, { until: number; resilience: Promise<Resilience> }>();

  constructor(
    private readonly store: ClusterStore,
    private readonly planner: Planner,
    private readonly metrics: Metrics,
  ) {}

  onModuleInit(): void {
    const help = 'Single node failures that would strand a resource or lose quorum.';
    this.metrics.clusterGauge('berth_failures_not_survived', help, () => this.samples());
  }

  of(simulation: Simulation): Promise<Resilience> {
    const entry = this.known.get(simulation);
    if (entry && entry.until > Date.now()) return entry.resilience;
    const resilience = this.planner.sweep(simulation, {});
    this.known.set(simulation, { until: Date.now() + KEEP_MS, resilience });
    resilience.catch(() => this.known.delete(simulation));
    return resilience;
  }

  /** A cluster whose sweep fails or is cut short has no sample, rather than one that is too low. */
  private async samples(): Promise<ClusterSample[]> {
    const names = await this.store.names();
    const results = await Promise.allSettled(
      names.map(async (cluster) => {
        const { verdict } = await this.of((await this.store.read(cluster)).simulation);
        return verdict.complete ? [{ cluster, value: verdict.notSurvived }] : [];
      }),
    );
    return results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  }
}
