import type { EntityManager } from 'typeorm';
import { MIGRATIONS_TABLE } from '../database/migrate';

export interface Table {
  name: string;
  columns: { name: string; type: string; sequence: string | null }[];
  /** The tables that its foreign keys point to. */
  parents: string[];
}

/** A restore signs everybody out. */
const NOT_BACKED_UP = [MIGRATIONS_TABLE, 'sessions', 'one_time_links', 'password_attempts'];

/** The tables as they are, so that a new one is never forgotten. Each comes after those it refers to. */
export async function listTables(transaction: EntityManager): Promise<Table[]> {
  const tables = await transaction.query<Table[]>(
    `SELECT relname AS name,
       (SELECT json_agg(json_build_object(
          'name', attname,
          'type', format_type(atttypid, atttypmod),
          'sequence', pg_get_serial_sequence(attrelid::regclass::text, attname)) ORDER BY attnum)
        FROM pg_attribute WHERE attrelid = t.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '') AS columns,
       ARRAY(SELECT p.relname::text FROM pg_constraint JOIN pg_class p ON p.oid = confrelid
             WHERE conrelid = t.oid AND confrelid <> t.oid ORDER BY p.relname) AS parents
     FROM pg_class t
     WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace AND relname <> ALL ($1)
     ORDER BY relname`,
    [NOT_BACKED_UP],
  );
  const withParents = (table: Table): Table[] => [
    ...tables.filter(({ name }) => table.parents.includes(name)).flatMap(withParents),
    table,
  ];
  return [...new Set(tables.flatMap(withParents))];
}
