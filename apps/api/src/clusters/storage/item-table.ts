import { keyOf, type Collection, type Edit, type ItemOf } from '@berth/model';
import { chunk, omit, pick } from 'es-toolkit';
import type { EntityManager } from 'typeorm';
import { ITEM_ENTITIES } from './item.entities';

type Item = ItemOf<Collection>;
type Fields = Record<string, unknown>;

const SHARED_COLUMNS = ['set_id', 'position', 'details'];
const ROWS_PER_STATEMENT = 1000;
/** Each revision numbers its new rows from its own block, so that no write has to look for the end. */
const POSITIONS_PER_REVISION = 2 ** 20;

/** One collection of one cluster. Rows travel as a JSON array, many times quicker than as parameters. */
export class ItemTable {
  private readonly table: string;
  private readonly key: string;
  private readonly fields: string[];

  constructor(
    private readonly manager: EntityManager,
    private readonly setId: string,
    collection: Collection,
  ) {
    const { tableName, columns } = manager.dataSource.getMetadata(ITEM_ENTITIES[collection]);
    const own = columns.filter(({ databaseName }) => !SHARED_COLUMNS.includes(databaseName));
    this.table = tableName;
    this.key = own.find(({ isPrimary }) => isPrimary)!.databaseName;
    this.fields = own.map(({ databaseName }) => databaseName);
  }

  /** Page by page, since other work waits for each statement on the embedded database. */
  async read(): Promise<Item[]> {
    const statement = `
      SELECT ${this.fields.join()}, position, details FROM ${this.table}
      WHERE set_id = $1 AND ${this.key} > $2 ORDER BY ${this.key} LIMIT ${ROWS_PER_STATEMENT}`;
    const found: { position: number; item: Item }[] = [];
    for (let last: unknown = ''; last !== undefined;) {
      const rows: Fields[] = await this.manager.query(statement, [this.setId, last]);
      found.push(...rows.map((row) => ({ position: Number(row.position), item: this.itemOf(row) })));
      last = rows[ROWS_PER_STATEMENT - 1]?.[this.key];
    }
    return found.sort((a, b) => a.position - b.position).map(({ item }) => item);
  }

  /** Writes only the edited rows, unless the items have changed places. */
  async write(
    before: readonly Item[],
    after: readonly Item[],
    edits: Edit<Item>[],
    revision: number,
  ): Promise<void> {
    const gone = goneKeys(edits);
    if (!keepsOrder(before, after, gone)) {
      await this.manager.query(`DELETE FROM ${this.table} WHERE set_id = $1`, [this.setId]);
      return this.put(after, revision);
    }
    if (gone.length > 0) {
      const statement = `DELETE FROM ${this.table} WHERE set_id = $1 AND ${this.key} = ANY($2)`;
      await this.manager.query(statement, [this.setId, gone]);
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
      ON CONFLICT (set_id, ${this.key}) DO UPDATE SET ${updates.join()}`;
    let position = revision * POSITIONS_PER_REVISION;
    for (const part of chunk<Fields>(items, ROWS_PER_STATEMENT)) {
      const rows = part.map((item) => ({
        set_id: this.setId,
        position: position++,
        details: omit(item, this.fields),
        ...pick(item, this.fields),
      }));
      await this.manager.query(statement, [JSON.stringify(rows)]);
    }
  }

  private itemOf(row: Fields): Item {
    const entries = this.fields.filter((field) => row[field] !== null).map((field) => [field, row[field]]);
    return Object.assign(Object.fromEntries(entries), row.details) as Item;
  }
}

/** How many rows `ItemTable.write` would touch. */
export function countRows(before: readonly Item[], after: readonly Item[], edits: Edit<Item>[]): number {
  return keepsOrder(before, after, goneKeys(edits)) ? edits.length : after.length;
}

const goneKeys = (edits: Edit<Item>[]): string[] =>
  edits.flatMap((edit) => (edit.after ? [] : [keyOf(edit.before!)]));

/** Whether the items that remain come first, in the order they had. */
function keepsOrder(before: readonly Item[], after: readonly Item[], deleted: string[]): boolean {
  if (before === after) return true;
  const gone = new Set(deleted);
  const remaining = gone.size === 0 ? before : before.filter((item) => !gone.has(keyOf(item)));
  return remaining.every((item, i) => item === after[i] || keyOf(item) === keyOf(after[i]!));
}
