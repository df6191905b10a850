import pg from 'pg';
import type { EntityManager } from 'typeorm';
import { SetupError } from '../config/setup-error';
import { listTables, type Table } from './catalog';
import type { End, Heading, Row } from './format';

const BATCH_CHARACTERS = 2 ** 20;

/** Fills empty tables from the lines of a backup. */
export async function load(
  lines: AsyncIterable<Heading | Row | End>,
  transaction: EntityManager,
): Promise<void> {
  const tables = await listTables(transaction);
  let writer: TableWriter | undefined;
  for await (const line of lines) {
    if (Array.isArray(line)) {
      await writer?.add(line);
      continue;
    }
    await writer?.finish();
    writer = 'table' in line ? new TableWriter(tableFor(line, tables), transaction) : undefined;
  }
}

/** The table, with its columns in the backup's order. */
function tableFor(heading: Heading, tables: Table[]): Table {
  const table = tables.find(({ name }) => name === heading.table);
  const columns = heading.columns.map((name) => table?.columns.find((column) => column.name === name));
  if (table && columns.every((column) => column !== undefined)) return { ...table, columns };
  throw new SetupError(`The backup's table "${heading.table}" is not one of Berth's. Nothing was changed.`);
}

class TableWriter {
  private batch = '';

  constructor(
    private readonly table: Table,
    private readonly transaction: EntityManager,
  ) {}

  async add(row: Row): Promise<void> {
    this.batch += `,${JSON.stringify(row)}`;
    if (this.batch.length > BATCH_CHARACTERS) await this.flush();
  }

  async finish(): Promise<void> {
    await this.flush();
    for (const { name, sequence } of this.table.columns.filter(({ sequence }) => sequence)) {
      const sql = `SELECT setval($1, max(${pg.escapeIdentifier(name)})) FROM ${pg.escapeIdentifier(this.table.name)}`;
      await this.transaction.query(sql, [sequence]);
    }
  }

  private async flush(): Promise<void> {
    const { name, columns } = this.table;
    const names = columns.map((column) => pg.escapeIdentifier(column.name));
    const values = columns.map(({ type }, index) => `(value ->> ${index})::${type}`);
    await this.transaction.query(
      `INSERT INTO ${pg.escapeIdentifier(name)} (${names.join()}) OVERRIDING SYSTEM VALUE
       SELECT ${values.join()} FROM jsonb_array_elements($1)`,
      [`[${this.batch.slice(1)}]`],
    );
    this.batch = '';
  }
}
