import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Access1798934400002 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE users (
        id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
        name text NOT NULL CONSTRAINT users_name_key UNIQUE,
        role text NOT NULL CONSTRAINT users_role_check CHECK (role IN ('viewer', 'operator', 'administrator')),
        password_hash text,
        created_at timestamptz NOT NULL DEFAULT now()
      );

      CREATE TABLE tokens (
        id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
        name text NOT NULL CONSTRAINT tokens_name_key UNIQUE,
        role text NOT NULL CONSTRAINT tokens_role_check CHECK (role IN ('viewer', 'operator', 'administrator')),
        digest text NOT NULL CONSTRAINT tokens_digest_key UNIQUE,
        created_by text NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now(),
        expires_at timestamptz
      );

      CREATE TABLE sessions (
        digest text PRIMARY KEY,
        user_id uuid NOT NULL CONSTRAINT sessions_user_id_fkey REFERENCES users ON DELETE CASCADE,
        expires_at timestamptz NOT NULL
      );

      CREATE TABLE one_time_links (
        digest text PRIMARY KEY,
        user_id uuid CONSTRAINT one_time_links_user_id_fkey REFERENCES users ON DELETE CASCADE,
        expires_at timestamptz NOT NULL
      );

      CREATE TABLE password_attempts (
        subject text PRIMARY KEY,
        count integer NOT NULL,
        expires_at timestamptz NOT NULL
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE password_attempts, one_time_links, sessions, tokens, users');
  }
}
