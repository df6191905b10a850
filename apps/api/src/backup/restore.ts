import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import pg from 'pg';
import type { EntityManager } from 'typeorm';
import type { Config } from '../config/config';
import { SetupError } from '../config/setup-error';
import { APPLICATION_NAME, withDatabase } from '../database/database-server';
import { executedMigrations, lockSchema, migrate, refuseNewerData, unmigrate } from '../database/migrate';
import { SecretBox } from '../secrets/secret-box';
import { configuredKey, createKeyFile, keyFile, newKey, readKeyFile } from '../secrets/secret-key';
import { keyBeside } from './backup';
import { openBackup, verifyBackup } from './backup-file';
import { listTables } from './catalog';
import { load } from './load';

export interface RestoreOptions {
  /** Discard what the database holds. */
  replace?: boolean;
  /** Go on without the key to the backup's secrets. */
  withoutKey?: boolean;
}

/** Loads a backup into the schema it was made from, and then migrates it. All of it happens, or none. */
export async function restore(config: Config, file: string, options: RestoreOptions): Promise<void> {
  const { rows, keyIds } = await verifyBackup(file);
  const key = await keyToInstall(config, file, keyIds, options);
  await withDatabase(config, [], (database) =>
    database.transaction(async (transaction) => {
      await lockSchema(transaction);
      refuseNewerData(await executedMigrations(transaction), 'The database');
      await refuseIfInUse(transaction);
      if (!options.replace) await refuseIfFilled(transaction);
      const { header, lines } = await openBackup(file);
      await unmigrate(transaction);
      await migrate(transaction, header.migrations);
      await load(lines, transaction);
      await migrate(transaction);
    }),
  );
  if (key) await installKey(config, key);
  console.log(`Restored ${rows} rows from ${file}.`);
}

/** A running server would go on serving what it has cached. */
async function refuseIfInUse(transaction: EntityManager): Promise<void> {
  const others = await transaction.query<unknown[]>(
    'SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name = $1 AND pid <> pg_backend_pid()',
    [APPLICATION_NAME],
  );
  if (others.length > 0) throw new SetupError('Another Berth process is using the database. Stop it first.');
}

async function refuseIfFilled(transaction: EntityManager): Promise<void> {
  for (const { name } of await listTables(transaction)) {
    const rows = await transaction.query<unknown[]>(`SELECT FROM ${pg.escapeIdentifier(name)} LIMIT 1`);
    if (rows.length === 0) continue;
    throw new SetupError(`The database already holds data (${name}). Add --replace to discard it.`);
  }
}

/** The key beside the backup, if the backup needs it and Berth does not have it yet. Failing that, any key to start with. */
async function keyToInstall(
  config: Config,
  file: string,
  keyIds: string[],
  { withoutKey }: RestoreOptions,
): Promise<string | undefined> {
  const fits = (key: string | undefined): boolean => !!key && keyIds.includes(new SecretBox(key).keyId);
  const present = await configuredKey(config);
  if (keyIds.length === 0 || fits(present)) return undefined;
  const beside = await readKeyFile(keyBeside(file));
  if (!config.secretKey && fits(beside)) return beside;
  if (withoutKey) return present ? undefined : newKey();
  throw new SetupError(
    `The backup's secrets need the key that they were encrypted with. Set BERTH_SECRET_KEY to it, or leave that unset and put it in ${keyBeside(file)}. ` +
      'If it is lost, add --without-key, and store the secrets again afterwards. Nothing was changed.',
  );
}

/** The key that it replaces is kept, since other backups may need it. */
async function installKey(config: Config, key: string): Promise<void> {
  const file = keyFile(config);
  if (existsSync(file)) await rename(file, `${file}.replaced-${Date.now()}`);
  await createKeyFile(file, key);
}
