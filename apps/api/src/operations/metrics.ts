import { Injectable } from '@nestjs/common';
import { Gauge, Registry } from 'prom-client';

export interface ClusterSample {
  cluster: string;
  value: number;
}

@Injectable()
export class Metrics {
  readonly registry = new Registry();

  /** Registers a gauge with one value for each cluster. `collect` runs at every scrape. */
  clusterGauge(name: string, help: string, collect: () => Promise<ClusterSample[]>): void {
    new Gauge({
      name,
      help,
      labelNames: ['cluster'],
      registers: [this.registry],
      async collect() {
        const samples = await collect();
        this.reset();
        for (const { cluster, value } of samples) this.set({ cluster }, value);
      },
    });
  }
}
