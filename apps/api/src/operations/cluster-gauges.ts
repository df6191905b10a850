import type { ClusterSummary } from '@berth/model';
import { Injectable } from '@nestjs/common';
import { ClusterStore } from '../clusters';
import { Metrics } from './metrics';

const GAUGES: [name: string, help: string, valueOf: (summary: ClusterSummary) => number][] = [
  ['berth_dropped_rules', 'Rules that the manager ignores.', ({ counts }) => counts.droppedRules],
  [
    'berth_troubled_resources',
    'Resources that are not where they should be.',
    ({ counts }) => counts.troubles,
  ],
  ['berth_quorate', '1 if the cluster has quorum, else 0.', ({ quorate }) => Number(quorate)],
];

@Injectable()
export class ClusterGauges {
  /** The gauges of one scrape share one reading. */
  private reading: Promise<ClusterSummary[]> | undefined;

  constructor(
    metrics: Metrics,
    private readonly store: ClusterStore,
  ) {
    for (const [name, help, valueOf] of GAUGES) {
      metrics.clusterGauge(name, help, async () => {
        this.reading ??= this.read().finally(() => (this.reading = undefined));
        return (await this.reading).map((summary) => ({ cluster: summary.name, value: valueOf(summary) }));
      });
    }
  }

  private async read(): Promise<ClusterSummary[]> {
    return this.store.summaries(await this.store.names());
  }
}
