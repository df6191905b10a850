import { randomBytes } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { signIn } from '../support/accounts';
import { berthForTest, storageForTest } from '../support/for-test';
import { readAll, samplePaths, standInForTest, storeSamples } from '../support/sample-data';
import { runBerth } from '../support/server';
import { runSql, type Storage } from '../support/storage';
import { usePostgres } from './postgres';
import { CLUSTER, createCluster, Ledger } from './writers';

const postgres = usePostgres();

async function backUp({ env }: Storage, name: string) {
  const file = join(env.BERTH_DATA_DIR, name);
  expect(await runBerth(['backup', file], env)).toMatchObject({ code: 0 });
  return file;
}

const linesOf = (file: string) => gunzipSync(readFileSync(file)).toString().trimEnd().split('\n');

/** Without the header, which has the time, and whatever order the database gives the rows in. */
const contentOf = (file: string) => linesOf(file).slice(1).sort();

test('data moves from the embedded database to a server and back, row for row', async () => {
  const first = await berthForTest({ storage: await storageForTest('') });
  const token = await storeSamples(first.api, await standInForTest());
  const answers = await readAll(first.api, samplePaths());
  await first.stop();
  const original = await backUp(first.storage, 'original.gz');
  const lines = linesOf(original);
  expect(lines.filter((line, i) => line.startsWith('{"table"') && !lines[i + 1].startsWith('['))).toEqual([]);
  expect(lines.join()).not.toContain('example-only');

  let file = original;
  for (const url of [postgres.url, '']) {
    const storage = await storageForTest(url);
    expect(await runBerth(['restore', file], storage.env)).toMatchObject({ code: 0 });
    file = await backUp(storage, 'moved.gz');
    expect(contentOf(file)).toEqual(contentOf(original));

    const { api, stop } = await berthForTest({ storage });
    expect(await readAll(api, samplePaths())).toEqual(answers);
    expect((await api.withToken(token).get('/clusters')).status).toBe(200);
    expect((await signIn(api, 'operator')).status).toBe(200);
    expect((await api.post('/clusters/live/connection/sync')).body.failure).toBeNull();
    await stop();
  }
  console.log(`${contentOf(original).length} lines the same after each move`);
});

test.each(['embedded', 'server'])(
  '%s: a backup made during writes is one snapshot, and a bad restore changes nothing',
  async (database) => {
    const storage = await storageForTest(database === 'server' ? postgres.url : '');
    const restore = async (...args: string[]) => (await runBerth(['restore', ...args], storage.env)).stderr;
    const { api, stop } = await berthForTest({ storage });
    await createCluster(api);
    await api.post('/clusters', { name: 'with-secrets', example: 'pacemaker-database' });
    const rule = { type: 'order', id: 'o', first: 'web', second: 'backup', comment: 'one\u2028two' };
    expect((await api.post('/clusters/with-secrets/rules', rule)).status).toBe(201);
    const [earlier, later] = [new Ledger(), new Ledger(1000)];
    for (let i = 0; i < 10; i++) await earlier.write(api);
    const writing = (async () => {
      while ((await later.write(api)) === 200);
    })();
    await vi.waitUntil(() => later.acknowledged.size > 0, 60_000);
    const file = await backUp(storage, 'backup.gz');
    expect(await restore(file, '--replace')).toContain('Another Berth process');
    await stop();
    await writing;

    const before = contentOf(await backUp(storage, 'before.gz'));
    const altered = (lines: string[]) => {
      writeFileSync(`${file}.altered`, gzipSync(lines.join('\n')));
      return `${file}.altered`;
    };
    const [header, ...rest] = linesOf(file);
    const newer = header.replace('"migrations":[', '"migrations":["Future9999999999999",');
    expect(await restore(file)).toContain('--replace');
    expect(await restore(altered([newer, ...rest]), '--replace')).toContain('newer release');
    expect(await restore(altered([header, ...rest.slice(0, -3)]), '--replace')).toContain(
      'Nothing was changed',
    );
    expect(contentOf(await backUp(storage, 'after.gz'))).toEqual(before);

    rmSync(join(storage.env.BERTH_DATA_DIR, 'secret.key'));
    expect(await restore(file, '--replace')).toBe('');
    const restored = await berthForTest({ storage });
    await earlier.audit(restored.api);
    expect((await restored.api.get('/clusters/with-secrets/state')).status).toBe(200);
  },
);

test('a large history is backed up and restored within a small heap', async () => {
  const storage = await storageForTest('');
  const { api, stop } = await berthForTest({ storage });
  await createCluster(api);
  const ids = Array.from({ length: 300 }, (_, i) => `vm:${100 + i}`);
  await api.post(`${CLUSTER}/changes`, {
    changes: ids.map((id) => ({ op: 'add-resource', resource: { id, node: 'pve1' } })),
  });
  for (let i = 0; i < 14; i++) {
    const changes = ids.map((resource) => ({
      op: 'set-resource',
      resource,
      settings: { comment: randomBytes(3000).toString('base64') },
    }));
    expect((await api.post(`${CLUSTER}/changes`, { changes })).status).toBe(200);
  }
  const entry = (await api.get(`${CLUSTER}/history/9`)).body;
  await stop();

  const file = join(storage.env.BERTH_DATA_DIR, 'large.gz');
  const NODE_OPTIONS = '--max-old-space-size=110';
  expect(await runBerth(['backup', file], { ...storage.env, NODE_OPTIONS })).toMatchObject({ code: 0 });
  expect(gunzipSync(readFileSync(file)).length).toBeGreaterThan(65e6);
  const other = await storageForTest('');
  expect(await runBerth(['restore', file], { ...other.env, NODE_OPTIONS })).toMatchObject({ code: 0 });
  const restored = await berthForTest({ storage: other });
  expect((await restored.api.get(`${CLUSTER}/history/9`)).body).toEqual(entry);
});

test('a database that is not UTF-8 is refused at start', async () => {
  await runSql(postgres.url, "CREATE DATABASE latin ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0");
  const env = { ...(await storageForTest('')).env, DATABASE_URL: postgres.url.replace(/postgres$/, 'latin') };
  expect(await runBerth(['serve'], env)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('is in LATIN1'),
  });
});
