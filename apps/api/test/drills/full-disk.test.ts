import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { cpSync, mkdtempSync, rmdirSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Config } from '../../src/config/config';
import { withDatabase } from '../../src/database/database-server';
import { signedInUser, signIn } from '../support/accounts';
import { berthForTest, storageForTest } from '../support/for-test';
import { runBerth } from '../support/server';
import { createCluster, Ledger } from './writers';

const MB = 2 ** 20;

/** A data folder on a small disk of its own. Mounting one takes root. */
async function smallDisk(skip: (why: string) => never) {
  const folder = mkdtempSync(join(tmpdir(), 'berth-disk-'));
  onTestFinished(() => rmdirSync(folder));
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=200m', 'tmpfs', folder]).status !== 0)
    skip('cannot mount a tmpfs');
  onTestFinished(() => void execFileSync('umount', ['--lazy', folder]));
  const { env } = await storageForTest('');
  cpSync(env.BERTH_DATA_DIR, folder, { recursive: true });
  const filler = join(folder, 'filler');
  return {
    storage: { env: { ...env, BERTH_DATA_DIR: folder }, remove: async () => {} },
    elsewhere: env.BERTH_DATA_DIR,
    leave(bytes: number) {
      const { bavail, bsize } = statfsSync(folder);
      writeFileSync(filler, Buffer.alloc(bavail * bsize - bytes), { flag: 'a' });
    },
    free: () => rmSync(filler),
  };
}

test('on a full disk, writes are refused by name, reads go on, and all is well once there is room', async ({
  skip,
}) => {
  const disk = await smallDisk(skip);
  const { storage } = disk;
  const { api, stop } = await berthForTest({ storage });
  await createCluster(api);
  const { name } = await signedInUser(api, 'viewer');
  const ledger = new Ledger();
  expect(await ledger.write(api)).toBe(200);

  disk.leave(12 * MB);
  const refused = await api.post('/clusters', { name: 'more', example: 'pacemaker-database' });
  expect(refused.body).toMatchObject({
    status: 507,
    code: 'disk-full',
    detail: expect.stringContaining(storage.env.BERTH_DATA_DIR),
  });
  expect(await ledger.write(api)).toBe(507);
  expect((await api.get('//readyz')).body.code).toBe('disk-full');
  expect((await signIn(api, name)).status).toBe(200);
  await ledger.audit(api);
  expect(await runBerth(['backup', join(disk.elsewhere, 'backup.gz')], storage.env)).toMatchObject({
    code: 0,
  });

  disk.free();
  expect(await ledger.write(api)).toBe(200);
  expect((await api.get('//readyz')).status).toBe(200);

  disk.leave(0);
  await stop();
  expect(await runBerth(['serve'], storage.env)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('is full'),
  });
  disk.free();
  await ledger.audit((await berthForTest({ storage })).api);
});

test('a disk that fills in the middle of a write ends that write, and the database recovers', async ({
  skip,
}) => {
  const disk = await smallDisk(skip);
  await withDatabase(new Config(disk.storage.env), [], async (database) => {
    await database.query('CREATE TABLE notes AS SELECT 1 AS n, $1::text AS text', ['kept']);
    disk.leave(2 * MB);
    // It starts with WITH, so that it gets past the check before each write.
    const write = 'WITH n AS (SELECT generate_series(2, 40) AS n) INSERT INTO notes SELECT n, $1 FROM n';
    const text = randomBytes(MB).toString('hex');
    await expect(database.query(write, [text])).rejects.toMatchObject({ code: '53100' });

    disk.free();
    await vi.waitFor(
      async () => expect(await database.query('SELECT text FROM notes')).toEqual([{ text: 'kept' }]),
      60_000,
    );
    await database.query(write, ['again']);
  });
});
