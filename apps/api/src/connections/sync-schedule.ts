import { Injectable, Logger, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { ClusterEntity } from '../clusters/storage/cluster.entity';
import { Problem } from '../http';
import { JobQueue } from '../queue/job-queue';
import { ConnectionEntity } from './connection.entity';
import { FactsService } from './facts.service';
import { LiveReader } from './live-reader';
import { SyncService } from './sync.service';
import { Predictions } from './predictions/predictions.service';

const QUEUE = 'sync';
const POLLS_BETWEEN_REQUEUES = 60;

/** While a prediction is open, its cluster is read this often, for at most this long. */
const WATCH_SECONDS = 2;
const LONGEST_WATCH_MS = 15 * 60_000;

interface SyncJob {
  clusterId: string;
}

/** Each connection has its next sync waiting in the queue, for whichever process takes it first. */
@Injectable()
export class SyncSchedule implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly logger = new Logger('Sync');
  private readonly running = new Map<string, Promise<void>>();

  constructor(
    private readonly dataSource: DataSource,
    private readonly queue: JobQueue,
    private readonly reader: LiveReader,
    private readonly syncs: SyncService,
    private readonly facts: FactsService,
    private readonly predictions: Predictions,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    await this.queue.create({ name: QUEUE, policy: 'short', retryLimit: 0 });
    let polls = 0;
    this.queue.poll(() => this.takeJobs(polls++ % POLLS_BETWEEN_REQUEUES === 0));
  }

  async onModuleDestroy(): Promise<void> {
    this.reader.stop();
    await this.queue.stopPolling();
    await Promise.all(this.running.values());
    await this.facts.stop();
  }

  /** Queues a connection's next sync, unless one with the same delay is waiting. */
  async planNext(clusterId: string): Promise<void> {
    const connection = await this.dataSource.manager.findOneBy(ConnectionEntity, { clusterId });
    if (!connection) return;
    const watchedSince = await this.predictions.openSince(clusterId);
    const isWatching = watchedSince && Date.now() - watchedSince.getTime() < LONGEST_WATCH_MS;
    const startAfter = isWatching ? WATCH_SECONDS : connection.intervalSeconds;
    await this.queue.boss.send(
      QUEUE,
      { clusterId },
      { startAfter, singletonKey: `${clusterId} ${startAfter}` },
    );
  }

  /** Requeueing covers the connections whose job was lost, as by a crash or a restore. */
  private async takeJobs(requeues: boolean): Promise<void> {
    if (requeues) {
      const connections = await this.dataSource.manager.find(ConnectionEntity, {
        select: { clusterId: true },
      });
      for (const { clusterId } of connections) await this.planNext(clusterId);
    }
    const jobs = await this.queue.boss.fetch<SyncJob>(QUEUE, { batchSize: 20 });
    if (jobs.length === 0) return;
    await this.queue.boss.deleteJob(
      QUEUE,
      jobs.map(({ id }) => id),
    );
    // Not awaited, so that a cluster which is slow to answer holds up no other.
    for (const { clusterId } of jobs.map(({ data }) => data)) {
      if (!this.running.has(clusterId)) this.running.set(clusterId, this.run(clusterId));
    }
  }

  private async run(clusterId: string): Promise<void> {
    await this.sync(clusterId).catch(this.log);
    await this.planNext(clusterId).catch(this.log);
    this.running.delete(clusterId);
  }

  private async sync(id: string): Promise<void> {
    const cluster = await this.dataSource.manager.findOne(ClusterEntity, {
      select: { id: true, name: true },
      where: { id, connected: true },
    });
    if (cluster) await this.syncs.sync(cluster);
  }

  /** A failed read is on its connection already. */
  private readonly log = (error: unknown): void => {
    if (!(error instanceof Problem)) this.logger.warn(String(error));
  };
}
