import pg from 'pg';
import type { DataSource, EntityManager } from 'typeorm';
import { executedMigrations } from '../database/migrate';
import { VERSION } from '../package-path';
import { keyIdOf } from '../secrets/secret-box';
import { listTables, type Table } from './catalog';
import { FORMAT_VERSION, type End, type Header, type Heading, type Row } from './format';

const MOST_ROWS_PER_FETCH = 1000;
const MOST_BYTES_PER_FETCH = 2 * 2 ** 20;
/** An entry of the history can be tens of megabytes, so bytes are read in slices. */
const SLICE_BYTES = 2 ** 20;

const line = (value: Header | Heading | End): string => `${JSON.stringify(value)}\n`;

/** The text of a backup, from one snapshot. */
export async function* dump(database: DataSource): AsyncGenerator<string> {
  const runner = database.createQueryRunner();
  try {
    await runner.startTransaction('REPEATABLE READ');
    await runner.query(`SET LOCAL DateStyle = ISO; SET LOCAL bytea_output = hex; SET LOCAL TimeZone = 'UTC'`);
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
    for await (const batch of batchesOf(table, transaction)) {
      let text = '';
      for (const [address, ...row] of batch) {
        for (const [index, value] of row.entries()) {
          const { name, type } = table.columns[index]!;
          keyIds.add(keyIdOf(value ?? ''));
          text += (index === 0 ? '[' : ',') + JSON.stringify(value);
          if (type !== 'bytea' || (value?.length ?? 0) < 2 * SLICE_BYTES) continue;
          yield text.slice(0, -1);
          yield* laterSlices(table, name, address!, transaction);
          text = '"';
        }
        text += ']\n';
      }
      count += batch.length;
      yield text;
    }
  }
  yield line({ rows: count, keyIds: [...keyIds].filter((id) => id !== undefined) });
}

/** Each row starts with its `ctid`, and has only the first slice of its bytes. */
async function* batchesOf(table: Table, transaction: EntityManager): AsyncGenerator<Row[]> {
  const values = [
    'ctid::text',
    ...table.columns.map((column) => `${valueOf(column)} AS ${pg.escapeIdentifier(column.name)}`),
  ];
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

function valueOf({ name, type }: Table['columns'][number]): string {
  const column = pg.escapeIdentifier(name);
  return `${type === 'bytea' ? `substring(${column} FOR ${SLICE_BYTES})` : column}::text`;
}

async function* laterSlices(
  table: Table,
  column: string,
  address: string,
  transaction: EntityManager,
): AsyncGenerator<string> {
  const statement = `
    SELECT encode(substring(${pg.escapeIdentifier(column)} FROM $2::integer FOR ${SLICE_BYTES}), 'hex') AS slice
    FROM ${pg.escapeIdentifier(table.name)} WHERE ctid = $1`;
  for (let start = SLICE_BYTES + 1; ; start += SLICE_BYTES) {
    const [{ slice }] = await transaction.query<[{ slice: string }]>(statement, [address, start]);
    if (!slice) return;
    yield slice;
  }
}

/** The largest row decides. */
async function rowsPerFetch({ name, columns }: Table, transaction: EntityManager): Promise<number> {
  const sizes = columns.map(
    (column) =>
      `coalesce(octet_length(${column.type === 'bytea' ? pg.escapeIdentifier(column.name) : valueOf(column)}), 0)`,
  );
  const [{ largest }] = await transaction.query<[{ largest: number | null }]>(
    `SELECT max(${sizes.join(' + ')}) AS largest FROM ${pg.escapeIdentifier(name)}`,
  );
  return Math.min(Math.ceil(MOST_BYTES_PER_FETCH / (largest || 1)), MOST_ROWS_PER_FETCH);
}
