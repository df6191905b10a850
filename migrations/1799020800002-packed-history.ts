import { gunzipSync, gzipSync } from 'node:zlib';
import type { MigrationInterface, QueryRunner } from 'typeorm';

const FIELDS = ['steps', 'moves', 'diff', 'memberships'];
const ENTRY = 'cluster_id = $1 AND revision = $2';

const eachField = (clause: (field: string) => string): string => FIELDS.map(clause).join();

/** One entry at a time, since each can be many megabytes. */
async function keysOfEntries(runner: QueryRunner): Promise<unknown[][]> {
  const rows = await runner.manager.query<object[]>('SELECT cluster_id, revision FROM history');
  return rows.map((row): unknown[] => Object.values(row));
}

/** An entry's four large JSON columns become one of gzipped JSON. */
export class PackedHistory1799020800002 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE history ADD content bytea');
    for (const key of await keysOfEntries(runner)) {
      const [{ text }] = await runner.manager.query<[{ text: string }]>(
        `SELECT json_build_object(${eachField((field) => `'${field}', ${field}`)})::text AS text FROM history WHERE ${ENTRY}`,
        key,
      );
      await runner.query(`UPDATE history SET content = $3 WHERE ${ENTRY}`, [...key, gzipSync(text)]);
    }
    await runner.query(
      `ALTER TABLE history ALTER content SET NOT NULL, ${eachField((field) => `DROP ${field}`)}`,
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`ALTER TABLE history ${eachField((field) => `ADD ${field} json`)}`);
    for (const key of await keysOfEntries(runner)) {
      const [{ content }] = await runner.manager.query<[{ content: Buffer }]>(
        `SELECT content FROM history WHERE ${ENTRY}`,
        key,
      );
      await runner.query(
        `UPDATE history SET ${eachField((field) => `${field} = $3::json -> '${field}'`)} WHERE ${ENTRY}`,
        [...key, gunzipSync(content).toString()],
      );
    }
    await runner.query(
      `ALTER TABLE history DROP content, ${eachField((field) => `ALTER ${field} SET NOT NULL`)}`,
    );
  }
}
