import pg from 'pg';
import type { DataSource, EntityManager } from 'typeorm';
import { executedMigrations } from '../database/migrate';
import { VERSION } from '../package-path';
import { keyIdOf } from '../secrets/secret-box';
import { listTables, type Table } from './catalog';
import { FORMAT_VERSION, type End, type Header, type Heading, type Row } from './format';

const MOST_ROWS_PER_FETCH = 1000;
const MOST_BYTES_PER_FETCH = 8 * 2 ** 20;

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

async function* batchesOf(table: Table, transaction: EntityManager): AsyncGenerator<Row[]> {
  const values = table.columns.map(({ name }) => `${pg.escapeIdentifier(name)}::text`);
  const count = await rowsPerFetch(table, transaction);
  await transaction.query(
    `DECLARE backup CURSOR FOR SELECT ${values.join()} FROM ${pg.escapeIdentifier(table.name)}`,
  );
  for (;;) {
    const batch = await transaction.query<Record<string, string | null>[]>(`FETCH ${count} FROM backup`);
    if (batch.length === 0) break;
    yield batch.map((row) => Object.values(row));
  }
  await transaction.query('CLOSE backup');
}

/** An entry of the history can be many megabytes, so the largest row decides. */
async function rowsPerFetch({ name, columns }: Table, transaction: EntityManager): Promise<number> {
  const sizes = columns.map(
    (column) =>
      `coalesce(octet_length(${pg.escapeIdentifier(column.name)}${column.type === 'bytea' ? '' : '::text'}), 0)`,
  );
  const [{ largest }] = await transaction.query<[{ largest: number | null }]>(
    `SELECT max(${sizes.join(' + ')}) AS largest FROM ${pg.escapeIdentifier(name)}`,
  );
  return Math.min(Math.ceil(MOST_BYTES_PER_FETCH / (largest || 1)), MOST_ROWS_PER_FETCH);
}
