import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { embeddedFolder, POSTGRES_MAJOR } from '../../src/database/embedded/embedded-server';
import { packagePath } from '../../src/package-path';

/** A PostgreSQL server on which tests may create databases. Without it they use the embedded one. */
export const TEST_SERVER_URL = process.env.BERTH_TEST_DATABASE_URL;

export interface Storage {
  env: { BERTH_DATA_DIR: string; DATABASE_URL: string };
  remove: () => Promise<void>;
}

/** An empty data folder and an empty database: on `serverUrl`, or embedded if that is empty. */
export async function createStorage(serverUrl = TEST_SERVER_URL): Promise<Storage> {
  const dataDir = await mkdtemp(join(tmpdir(), 'berth-test-'));
  const removeFolder = () => rm(dataDir, { recursive: true, force: true });
  if (!serverUrl) {
    await cp(await template(), join(embeddedFolder(dataDir), 'postgres'), { recursive: true });
    return { env: { BERTH_DATA_DIR: dataDir, DATABASE_URL: '' }, remove: removeFolder };
  }
  const name = `berth_test_${randomUUID().slice(0, 8)}`;
  await runSql(serverUrl, `CREATE DATABASE ${name}`);
  const url = Object.assign(new URL(serverUrl), { pathname: name }).href;
  const remove = () => runSql(serverUrl, `DROP DATABASE ${name} WITH (FORCE)`).then(removeFolder);
  return { env: { BERTH_DATA_DIR: dataDir, DATABASE_URL: url }, remove };
}

export async function runSql(url: string, sql: string) {
  const client = new pg.Client(url);
  await client.connect();
  return client.query(sql).finally(() => client.end());
}

/** Copying an empty embedded database takes a fraction of the seconds that creating one does. */
async function template() {
  const folder = packagePath('.nx', `empty-postgres-${POSTGRES_MAJOR}`);
  if (existsSync(folder)) return folder;
  const draft = `${folder}-${randomUUID()}`;
  await mkdir(dirname(folder), { recursive: true });
  const { PGlite } = await import('@electric-sql/pglite');
  await (await PGlite.create(draft)).close();
  // Another process may have finished first.
  await rename(draft, folder).catch(() => rm(draft, { recursive: true }));
  return folder;
}
