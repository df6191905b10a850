import pg from 'pg';
import type { DataSource, EntityManager } from 'typeorm';
import { executedMigrations } from '../database/migrate';
import { VERSION } from '../package-path';
import { keyIdOf } from '../secrets/secret-box';
import { listTables, type Table } from './catalog';
import { FORMAT_VERSION, type End, type Header, type Heading, type Row } from './format';

const ROWS_PER_FETCH = 200;

const line = (value: Header | Heading | Row | End): string => `${JSON.stringify(value)}\n`;

/** The text of a backup, from one snapshot. */
export async function* dump(database: DataSource): AsyncGenerator<string> {
  const runner = database.createQueryRunner();
  try {
    await runner.startTransaction('REPEATABLE READ');
    await runner.query(`SET LOCAL DateStyle = ISO; SET LOCAL TimeZone = 'UTC'`);
    yield* dumpSnapshot(runner.manager);
  } finally {
    await runner.rollbackTransaction().finally(() => runner.release());
  }
}

async function* dumpSnapshot(transaction: EntityManager): AsyncGenerator<string> {
  yield line({
    format: 'berth-backup',
    version: FORMAT_VERSION,
    release: VERSION,
    createdAt: new Date().toISOString(),
    migrations: await executedMigrations(transaction),
  });
  const keyIds = new Set<string | undefined>();
  let count = 0;
  for (const table of await listTables(transaction)) {
    yield line({ table: table.name, columns: table.columns.map(({ name }) => name) });
    for await (const rows of batchesOf(table, transaction)) {
      for (const value of rows.flat()) keyIds.add(keyIdOf(value ?? ''));
      count += rows.length;
      yield rows.map(line).join('');
    }
  }
  yield line({ rows: count, keyIds: [...keyIds].filter((id) => id !== undefined) });
}

async function* batchesOf({ name, columns }: Table, transaction: EntityManager): AsyncGenerator<Row[]> {
  const values = columns.map((column) => `${pg.escapeIdentifier(column.name)}::text`);
  await transaction.query(
    `DECLARE backup CURSOR FOR SELECT to_json(ARRAY[${values.join()}]) AS row FROM ${pg.escapeIdentifier(name)}`,
  );
  for (;;) {
    const batch = await transaction.query<{ row: Row }[]>(`FETCH ${ROWS_PER_FETCH} FROM backup`);
    if (batch.length === 0) break;
    yield batch.map(({ row }) => row);
  }
  await transaction.query('CLOSE backup');
}
