import type { MigrationInterface, QueryRunner } from 'typeorm';

export class ClusterLabels1799107200011 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE cluster_labels (
        cluster_id uuid NOT NULL,
        labels text[] NOT NULL,
        CONSTRAINT cluster_labels_pkey PRIMARY KEY (cluster_id),
        CONSTRAINT cluster_labels_cluster_id_fkey FOREIGN KEY (cluster_id) REFERENCES clusters (id) ON DELETE CASCADE
      )`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE cluster_labels');
  }
}
