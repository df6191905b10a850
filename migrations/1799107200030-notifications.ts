import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Notifications1799107200030 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE notifications (
        id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
        name text NOT NULL,
        kind text NOT NULL,
        host text NOT NULL,
        destination text NOT NULL,
        clusters text[],
        last_attempt json
      );

      CREATE TABLE cluster_watches (
        cluster_id uuid PRIMARY KEY CONSTRAINT cluster_watches_cluster_id_fkey REFERENCES clusters ON DELETE CASCADE,
        version integer NOT NULL,
        fingerprint text NOT NULL,
        due_at timestamptz NOT NULL,
        announced json NOT NULL
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE cluster_watches, notifications');
  }
}
