import type { MigrationInterface, QueryRunner } from 'typeorm';

export class NodePools1798934400004 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE node_pools (
        cluster_id uuid NOT NULL REFERENCES clusters (id) ON DELETE CASCADE,
        name text NOT NULL,
        nodes text[] NOT NULL,
        elastic boolean NOT NULL,
        min_per_zone integer NOT NULL,
        max_per_zone integer NOT NULL,
        zones text[] NOT NULL,
        standby text,
        left_free_cpu text NOT NULL,
        left_free_memory text NOT NULL,
        taints json NOT NULL,
        PRIMARY KEY (cluster_id, name),
        CONSTRAINT node_pools_size_check CHECK (min_per_zone BETWEEN 0 AND max_per_zone)
      );

      CREATE TABLE standby_settings (
        cluster_id uuid PRIMARY KEY REFERENCES clusters (id) ON DELETE CASCADE,
        reserve_cpu text NOT NULL,
        reserve_memory text NOT NULL,
        zones text[] NOT NULL
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE standby_settings, node_pools');
  }
}
