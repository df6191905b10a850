import type { MigrationInterface, QueryRunner } from 'typeorm';

const ITEM_TABLES = ['nodes', 'resources', 'rules', 'groups', 'guests'];

/** Items belong to a set, and the set to a cluster. An existing cluster's set takes its id, so no item changes. */
export class ItemSets1799020800001 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE item_sets (
        id uuid PRIMARY KEY,
        cluster_id uuid UNIQUE REFERENCES clusters (id) ON DELETE CASCADE,
        created_at timestamptz NOT NULL
      )
    `);
    await runner.query('INSERT INTO item_sets SELECT id, id, updated_at FROM clusters');
    for (const table of ITEM_TABLES) {
      await runner.query(`ALTER TABLE ${table} DROP CONSTRAINT ${table}_cluster_id_fkey`);
      await runner.query(`ALTER TABLE ${table} RENAME cluster_id TO set_id`);
      await runner.query(
        `ALTER TABLE ${table} ADD FOREIGN KEY (set_id) REFERENCES item_sets (id) ON DELETE CASCADE`,
      );
    }
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DELETE FROM item_sets WHERE cluster_id IS NULL');
    for (const table of ITEM_TABLES) {
      await runner.query(`ALTER TABLE ${table} DROP CONSTRAINT ${table}_set_id_fkey`);
      await runner.query(
        `UPDATE ${table} SET set_id = cluster_id FROM item_sets WHERE item_sets.id = set_id`,
      );
      await runner.query(`ALTER TABLE ${table} RENAME set_id TO cluster_id`);
      await runner.query(
        `ALTER TABLE ${table} ADD FOREIGN KEY (cluster_id) REFERENCES clusters (id) ON DELETE CASCADE`,
      );
    }
    await runner.query('DROP TABLE item_sets');
  }
}
