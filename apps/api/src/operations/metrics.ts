import { Injectable, Logger } from '@nestjs/common';
import { collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import { DataSource } from 'typeorm';
import { sees, type Actor } from '../access/access';
import { isDatabaseOutage } from '../database/errors';

export interface ClusterSample {
  cluster: string;
  value: number;
}

const logger = new Logger('Metrics');

@Injectable()
export class Metrics {
  readonly registry = new Registry();

  constructor(database: DataSource) {
    collectDefaultMetrics({ register: this.registry, eventLoopMonitoringPrecision: 100 });
    new Gauge({
      name: 'berth_database_up',
      help: '1 if the database answers, else 0.',
      registers: [this.registry],
      async collect() {
        this.set(
          await database.query('SELECT 1').then(
            () => 1,
            () => 0,
          ),
        );
      },
    });
  }

  /** Without the samples of clusters that the actor does not see. */
  async textFor(actor: Actor): Promise<string> {
    const text = await this.registry.metrics();
    return text.replace(/^\w+\{(?:.*,)?cluster="([^"]*)".*\n/gm, (line, cluster: string) =>
      sees(actor, cluster) ? line : '',
    );
  }

  /** Registers a gauge with one value for each cluster. `collect` runs at every scrape. */
  clusterGauge(name: string, help: string, collect: () => Promise<ClusterSample[]>): void {
    new Gauge({
      name,
      help,
      labelNames: ['cluster'],
      registers: [this.registry],
      async collect() {
        // A gauge that cannot be read is left out, so that the rest of the scrape still arrives.
        const samples = await collect().catch((error: unknown) => {
          if (!isDatabaseOutage(error)) logger.error(error);
          return [];
        });
        this.reset();
        for (const { cluster, value } of samples) this.set({ cluster }, value);
      },
    });
  }
}
