import { Injectable, Logger, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { DatabaseServer } from './database-server';

const INTERVAL_MS = 10_000;
const WAL_BYTES_BETWEEN_RUNS = 16 * 2 ** 20;

/** The embedded database has no background processes, so nothing else reclaims dead rows or old WAL. */
@Injectable()
export class Housekeeping implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly logger = new Logger('Database');
  private timer?: NodeJS.Timeout;
  private running = Promise.resolve();

  constructor(
    private readonly server: DatabaseServer,
    private readonly dataSource: DataSource,
  ) {}

  onApplicationBootstrap(): void {
    if (!this.server.embedded) return;
    const run = (): void => {
      this.running = this.running.then(() => this.tidy()).catch((error: unknown) => this.logger.error(error));
    };
    this.timer = setInterval(run, INTERVAL_MS).unref();
  }

  onModuleDestroy(): Promise<void> {
    clearInterval(this.timer);
    return this.running;
  }

  /** Vacuums if enough was written since the last time. */
  async tidy(): Promise<void> {
    const [{ written }] = await this.dataSource.query<[{ written: string }]>(
      'SELECT pg_current_wal_lsn() - redo_lsn AS written FROM pg_control_checkpoint()',
    );
    if (Number(written) < WAL_BYTES_BETWEEN_RUNS || this.server.embedded?.diskFull()) return;
    // Requests wait for each statement, so none does more than it must.
    const tables = await this.dataSource.query<{ name: string }[]>(
      'SELECT relid::regclass::text AS name FROM pg_stat_user_tables',
    );
    for (const statement of [
      'CHECKPOINT',
      ...tables.flatMap(({ name }) => [`VACUUM ${name}`, `ANALYZE ${name}`]),
    ])
      await this.dataSource.query(statement);
    await this.dataSource.query('CHECKPOINT');
  }
}
