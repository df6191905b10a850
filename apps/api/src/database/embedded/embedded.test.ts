import fs from 'node:fs';
import { mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createStorage } from '../../../test/support/storage';
import { openDurablePglite } from './durable-pglite';
import { embeddedFolder, EmbeddedServer, POSTGRES_MAJOR } from './embedded-server';
import { FolderLock } from './folder-lock';

async function scratchFolder(name = 'data') {
  const parent = await mkdtemp(join(tmpdir(), 'berth-test-'));
  onTestFinished(() => rm(parent, { recursive: true }));
  await mkdir(join(parent, name));
  return join(parent, name);
}

test('every commit is synced to disk, by the PostgreSQL release that Berth expects', async () => {
  const storage = await createStorage('');
  onTestFinished(storage.remove);
  const database = await openDurablePglite(join(embeddedFolder(storage.env.BERTH_DATA_DIR), 'postgres'));
  await database.exec('CREATE TABLE numbers (n integer)');

  const fsync = vi.spyOn(fs, 'fsyncSync');
  for (let n = 0; n < 5; n++) await database.query('INSERT INTO numbers VALUES ($1)', [n]);
  expect(fsync.mock.calls.length).toBeGreaterThanOrEqual(5);
  fsync.mockRestore();

  const { rows } = await database.query<{ server_version: string }>('SHOW server_version');
  expect(rows[0]?.server_version.split('.')[0]).toBe(POSTGRES_MAJOR);
  await database.close();
});

test.each(['short', 'long-'.repeat(30)])('a folder has one holder at a time (%#)', async (name) => {
  const folder = await scratchFolder(name);
  const lock = await FolderLock.take(folder);
  await expect(FolderLock.take(folder)).rejects.toThrow('Another Berth process');
  await lock.release();
  await (await FolderLock.take(folder)).release();
  expect(await readdir(folder)).toEqual([]);
});

test('of contenders that start together, at most one wins', async () => {
  const folder = await scratchFolder();
  const attempts = await Promise.allSettled(Array.from({ length: 8 }, () => FolderLock.take(folder)));
  const winners = attempts.filter((attempt) => attempt.status === 'fulfilled');
  expect(winners.length).toBeLessThanOrEqual(1);
  await winners[0]?.value.release();
});

test("another PostgreSQL release's folder is refused untouched", async () => {
  const dataDir = await scratchFolder();
  const postgres = join(embeddedFolder(dataDir), 'postgres');
  await mkdir(postgres, { recursive: true });
  await writeFile(join(postgres, 'PG_VERSION'), '99\n');
  await expect(EmbeddedServer.start(dataDir)).rejects.toThrow('PostgreSQL 99');
  expect(await readdir(postgres)).toEqual(['PG_VERSION']);
});
