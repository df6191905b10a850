import { MIGRATIONS } from '@berth/migrations';
import { MigrationExecutor, type EntityManager } from 'typeorm';
import { SetupError } from '../config/setup-error';

export const MIGRATIONS_TABLE = 'migrations';

/** "bert" in ASCII. */
const SCHEMA_LOCK = 0x62657274;

/** Until the transaction ends, makes every other process that would change the schema wait. */
export async function lockSchema(transaction: EntityManager): Promise<void> {
  await transaction.query('SELECT pg_advisory_xact_lock($1)', [SCHEMA_LOCK]);
}

export async function executedMigrations(transaction: EntityManager): Promise<string[]> {
  const executed = await executorIn(transaction).getExecutedMigrations();
  return executed.map(({ name }) => name).reverse();
}

export function refuseNewerData(migrations: readonly string[], source: string): void {
  const unknown = migrations.find((name) => !MIGRATIONS.some((known) => known.name === name));
  if (!unknown) return;
  throw new SetupError(
    `${source} was written by a newer release of Berth (migration ${unknown}). Nothing was changed. Upgrade Berth.`,
  );
}

/** Runs the pending migrations, or those of them that `only` names. */
export async function migrate(transaction: EntityManager, only?: readonly string[]): Promise<void> {
  await lockSchema(transaction);
  refuseNewerData(await executedMigrations(transaction), 'The database');
  const executor = executorIn(transaction);
  for (const migration of await executor.getPendingMigrations()) {
    if (!only || only.includes(migration.name)) await executor.executeMigration(migration);
  }
}

/** Undoes every migration, which leaves no table of Berth's. */
export async function unmigrate(transaction: EntityManager): Promise<void> {
  const executor = executorIn(transaction);
  for (const _ of await executedMigrations(transaction)) await executor.undoLastMigration();
}

function executorIn(transaction: EntityManager): MigrationExecutor {
  return new MigrationExecutor(transaction.dataSource, transaction.queryRunner);
}
