import type { MigrationInterface, QueryRunner } from 'typeorm';

export class ConnectionFacts1799107200002 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`ALTER TABLE connections ADD facts json NOT NULL DEFAULT '{}'`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE connections DROP facts');
  }
}
