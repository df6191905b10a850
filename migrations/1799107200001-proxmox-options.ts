import type { MigrationInterface, QueryRunner } from 'typeorm';

const ADDED = { 'quorum-device-connected': true, disarm: 'off', release: null, 'guests-run-anywhere': false };

/** In JavaScript, since PostgreSQL can merge only `jsonb`, which loses the order of keys. */
async function editOptions(runner: QueryRunner, edit: (options: object) => object): Promise<void> {
  const rows = await runner.manager.query<{ id: string; options: object }[]>(
    `SELECT id, options FROM clusters WHERE manager = 'proxmox'`,
  );
  for (const { id, options } of rows)
    await runner.query('UPDATE clusters SET options = $2 WHERE id = $1', [id, JSON.stringify(edit(options))]);
}

/** Stored Proxmox clusters get the defaults of four new options. */
export class ProxmoxOptions1799107200001 implements MigrationInterface {
  up(runner: QueryRunner): Promise<void> {
    return editOptions(runner, (options) => ({ ...options, ...ADDED }));
  }

  down(runner: QueryRunner): Promise<void> {
    return editOptions(runner, (options) =>
      Object.fromEntries(Object.entries(options).filter(([key]) => !(key in ADDED))),
    );
  }
}
