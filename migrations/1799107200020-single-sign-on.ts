import type { MigrationInterface, QueryRunner } from 'typeorm';

/** Who a user is to the single sign-on provider. */
export class SingleSignOn1799107200020 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE users ADD subject text CONSTRAINT users_subject_key UNIQUE');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE users DROP subject');
  }
}
