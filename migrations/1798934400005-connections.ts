import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Connections1798934400005 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE connections (
        cluster_id uuid PRIMARY KEY CONSTRAINT connections_cluster_id_fkey REFERENCES clusters ON DELETE CASCADE,
        addresses json NOT NULL,
        trust json NOT NULL,
        token_id text NOT NULL,
        token_secret text NOT NULL,
        writable boolean NOT NULL,
        interval_seconds integer NOT NULL,
        synced_at timestamptz NOT NULL,
        reading json NOT NULL,
        failure json,
        interruption json,
        writing_until timestamptz
      );

      CREATE TABLE predictions (
        id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
        cluster_id uuid NOT NULL CONSTRAINT predictions_cluster_id_fkey REFERENCES clusters ON DELETE CASCADE,
        cause text NOT NULL,
        summary text NOT NULL,
        made_at timestamptz NOT NULL,
        verdict text NOT NULL,
        outcomes json NOT NULL,
        forecast json
      );
      CREATE INDEX predictions_cluster_id_made_at_idx ON predictions (cluster_id, made_at);

      CREATE TABLE proxmox_spellings (
        cluster_id uuid CONSTRAINT proxmox_spellings_cluster_id_fkey REFERENCES clusters ON DELETE CASCADE,
        list text,
        id text,
        properties json NOT NULL,
        PRIMARY KEY (cluster_id, list, id)
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE proxmox_spellings, predictions, connections');
  }
}
