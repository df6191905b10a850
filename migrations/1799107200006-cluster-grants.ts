import type { MigrationInterface, QueryRunner } from 'typeorm';

/** A user or a token can be limited to some clusters. Those that exist keep all. A token can be an uploader's. */
export class ClusterGrants1799107200006 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE users ADD clusters text[];
      ALTER TABLE tokens ADD clusters text[];
      ALTER TABLE tokens DROP CONSTRAINT tokens_role_check, ADD CONSTRAINT tokens_role_check CHECK (role IN ('uploader', 'viewer', 'operator', 'administrator'));
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      -- Without its limit, an account would gain every cluster.
      DELETE FROM users WHERE clusters IS NOT NULL;
      DELETE FROM tokens WHERE clusters IS NOT NULL OR role = 'uploader';
      ALTER TABLE users DROP clusters;
      ALTER TABLE tokens DROP clusters;
      ALTER TABLE tokens DROP CONSTRAINT tokens_role_check, ADD CONSTRAINT tokens_role_check CHECK (role IN ('viewer', 'operator', 'administrator'));
    `);
  }
}
