import type { MigrationInterface, QueryRunner } from 'typeorm';

const itemTable = (table: string, key: string, columns: string): string => `
  CREATE TABLE ${table} (
    cluster_id uuid NOT NULL,
    ${key} text NOT NULL,
    position bigint NOT NULL,
    ${columns},
    details json NOT NULL,
    PRIMARY KEY (cluster_id, ${key}),
    FOREIGN KEY (cluster_id) REFERENCES clusters (id) ON DELETE CASCADE
  )`;

const STATEMENTS = [
  `CREATE TABLE clusters (
    id uuid PRIMARY KEY,
    name text NOT NULL UNIQUE,
    manager text NOT NULL CHECK (manager IN ('proxmox', 'pacemaker')),
    revision integer NOT NULL,
    connected boolean NOT NULL,
    options json NOT NULL,
    details json NOT NULL,
    secrets text,
    updated_at timestamptz NOT NULL
  )`,
  itemTable(
    'nodes',
    'name',
    `state text NOT NULL CHECK (state IN ('online', 'offline', 'maintenance')),
     votes integer NOT NULL,
     attributes json NOT NULL`,
  ),
  itemTable(
    'resources',
    'id',
    `kind text NOT NULL,
     state text NOT NULL CHECK (state IN ('started', 'stopped', 'disabled', 'ignored')),
     comment text`,
  ),
  itemTable('rules', 'id', 'type text NOT NULL, enabled boolean NOT NULL, comment text'),
  itemTable(
    'groups',
    'id',
    'nodes json NOT NULL, restricted boolean NOT NULL, nofailback boolean NOT NULL, comment text',
  ),
  itemTable('guests', 'id', 'kind text NOT NULL, node text NOT NULL'),
];

export class Clusters1798934400001 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    for (const statement of STATEMENTS) await runner.query(statement);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE guests, groups, rules, resources, nodes, clusters');
  }
}
