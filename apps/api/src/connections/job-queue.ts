import { Logger } from '@nestjs/common';
import type { PoolClient } from 'pg';
import PgBoss from 'pg-boss';
import type { DataSource } from 'typeorm';

/** pg-boss on the application's own connections, since the embedded database has no other. */
export function createJobQueue(dataSource: DataSource): PgBoss {
  const boss = new PgBoss({
    db: { executeSql: (sql, values) => execute(dataSource, sql, values) },
    schedule: false,
  });
  const logger = new Logger('Jobs');
  return boss.on('error', ({ message }) => logger.warn(message));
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
