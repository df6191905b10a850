import type { MigrationInterface, QueryRunner } from 'typeorm';

/** A history entry keeps the id that the client gave its write. */
export class WriteIds1799107200004 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(
      'ALTER TABLE history ADD write_id uuid, ADD CONSTRAINT history_write_id_key UNIQUE (cluster_id, write_id)',
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE history DROP write_id');
  }
}
