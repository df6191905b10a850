import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, Logger, Module, type OnModuleDestroy } from '@nestjs/common';
import type { PoolClient } from 'pg';
import PgBoss from 'pg-boss';
import { DataSource, type EntityManager } from 'typeorm';
import { DatabaseServer } from '../database/database-server';

/** pg-boss on the application's own connections, since the embedded database has no other. */
@Injectable()
export class JobQueue implements OnModuleDestroy {
  readonly boss: PgBoss;
  private readonly logger = new Logger('Jobs');
  private readonly shutdown = new AbortController();
  readonly stopping = this.shutdown.signal;
  private readonly polls: Promise<void>[] = [];

  constructor(
    private readonly dataSource: DataSource,
    private readonly server: DatabaseServer,
  ) {
    const db = { executeSql: (sql: string, values: unknown[]) => execute(dataSource, sql, values) };
    this.boss = new PgBoss({ db, schedule: false }).on('error', ({ message }) => this.logger.warn(message));
  }

  /** Two processes that create a queue at once would deadlock. */
  create(queue: PgBoss.Queue): Promise<void> {
    return this.server.alone(this.dataSource, async () => {
      await this.boss.start();
      await this.boss.createQueue(queue.name, queue);
    });
  }

  /** Repeats `work` until Berth stops. pg-boss's own worker leaves a rejection unhandled when the database is away. */
  poll(work: () => Promise<void>, pauseMs = 1000): void {
    const { stopping: signal } = this;
    const repeat = async (): Promise<void> => {
      while (!signal.aborted) {
        await work().catch((error: unknown) => this.logger.warn(String(error)));
        await sleep(pauseMs, undefined, { signal }).catch(() => {});
      }
    };
    this.polls.push(repeat());
  }

  async stopPolling(): Promise<void> {
    this.shutdown.abort();
    await Promise.all(this.polls);
  }

  async onModuleDestroy(): Promise<void> {
    await this.stopPolling();
    await this.boss.stop({ graceful: false });
  }
}

@Module({ providers: [JobQueue], exports: [JobQueue] })
export class QueueModule {}

/** Options with which a job is queued only if the manager's transaction commits. */
export function withinTransaction(manager: EntityManager): PgBoss.ConnectionOptions {
  return {
    db: { executeSql: async (sql, values) => ({ rows: await manager.query<unknown[]>(sql, values) }) },
  };
}

async function execute(dataSource: DataSource, sql: string, values: unknown[]): Promise<{ rows: unknown[] }> {
  const runner = dataSource.createQueryRunner();
  try {
    const client = (await runner.connect()) as PoolClient;
    return await client.query(sql, values).catch(async (error: unknown) => {
      // Some of its statements begin a transaction, which must not go back to the pool half done.
      await client.query('ROLLBACK');
      throw error;
    });
  } finally {
    await runner.release();
  }
}
