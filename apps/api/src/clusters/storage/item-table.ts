import { keyOf, type Collection, type Edit, type ItemOf } from '@berth/model';
import { chunk, omit, pick } from 'es-toolkit';
import type { EntityManager } from 'typeorm';
import { ITEM_ENTITIES } from './item.entities';

type Item = ItemOf<Collection>;
type Fields = Record<string, unknown>;

const SHARED_COLUMNS = ['cluster_id', 'position', 'details'];
const ROWS_PER_STATEMENT = 2000;
/** Each revision numbers its new rows from its own block, so that no write has to look for the end. */
const POSITIONS_PER_REVISION = 2 ** 20;

/** One collection of one cluster. Rows travel as a JSON array, many times quicker than as parameters. */
export class ItemTable {
  private readonly table: string;
  private readonly key: string;
  private readonly fields: string[];

  constructor(
    private readonly manager: EntityManager,
    private readonly clusterId: string,
    collection: Collection,
  ) {
    const { tableName, columns } = manager.dataSource.getMetadata(ITEM_ENTITIES[collection]);
    const own = columns.filter(({ databaseName }) => !SHARED_COLUMNS.includes(databaseName));
    this.table = tableName;
    this.key = own.find(({ isPrimary }) => isPrimary)!.databaseName;
    this.fields = own.map(({ databaseName }) => databaseName);
  }

  async read(): Promise<Item[]> {
    const rows = await this.manager.query<Fields[]>(
      `SELECT ${this.fields.join()}, details FROM ${this.table} WHERE cluster_id = $1 ORDER BY position`,
      [this.clusterId],
    );
    return rows.map((row) => {
      const entries = this.fields.filter((field) => row[field] !== null).map((field) => [field, row[field]]);
      return Object.assign(Object.fromEntries(entries), row.details) as Item;
    });
  }

  /** Writes only the edited rows, unless the items have changed places. */
  async write(
    before: readonly Item[],
    after: readonly Item[],
    edits: Edit<Item>[],
    revision: number,
  ): Promise<void> {
    const gone = edits.flatMap((edit) => (edit.after ? [] : [keyOf(edit.before!)]));
    if (!keepsOrder(before, after, new Set(gone))) {
      await this.manager.query(`DELETE FROM ${this.table} WHERE cluster_id = $1`, [this.clusterId]);
      return this.put(after, revision);
    }
    if (gone.length > 0) {
      const statement = `DELETE FROM ${this.table} WHERE cluster_id = $1 AND ${this.key} = ANY($2)`;
      await this.manager.query(statement, [this.clusterId, gone]);
    }
    return this.put(
      edits.flatMap((edit) => edit.after ?? []),
      revision,
    );
  }

  /** A new item goes last; one that is there already keeps its place. */
  async put(items: readonly Item[], revision: number): Promise<void> {
    const updates = [...this.fields, 'details'].map((column) => `${column} = excluded.${column}`);
    const statement = `
      INSERT INTO ${this.table} SELECT * FROM json_populate_recordset(NULL::${this.table}, $1)
      ON CONFLICT (cluster_id, ${this.key}) DO UPDATE SET ${updates.join()}`;
    let position = revision * POSITIONS_PER_REVISION;
    for (const part of chunk<Fields>(items, ROWS_PER_STATEMENT)) {
      const rows = part.map((item) => ({
        cluster_id: this.clusterId,
        position: position++,
        details: omit(item, this.fields),
        ...pick(item, this.fields),
      }));
      await this.manager.query(statement, [JSON.stringify(rows)]);
    }
  }
}

/** Whether the items that remain come first, in the order they had. */
function keepsOrder(before: readonly Item[], after: readonly Item[], gone: ReadonlySet<string>): boolean {
  if (before === after) return true;
  const remaining = gone.size === 0 ? before : before.filter((item) => !gone.has(keyOf(item)));
  return remaining.every((item, i) => item === after[i] || keyOf(item) === keyOf(after[i]!));
}
