import type { MigrationInterface, QueryRunner } from 'typeorm';

/** A history entry keeps what its author said of the write. */
export class WriteComments1799107200005 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE history ADD comment text');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE history DROP comment');
  }
}
