import type { MigrationInterface, QueryRunner } from 'typeorm';

export class History1798934400003 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE history (
        cluster_id uuid NOT NULL REFERENCES clusters (id) ON DELETE CASCADE,
        revision integer NOT NULL,
        at timestamptz NOT NULL,
        actor text NOT NULL,
        kind text NOT NULL,
        summary text,
        first_change json,
        counts json NOT NULL,
        touched text[] NOT NULL,
        steps json NOT NULL,
        moves json NOT NULL,
        diff json NOT NULL,
        memberships json NOT NULL,
        PRIMARY KEY (cluster_id, revision)
      )
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE history');
  }
}
