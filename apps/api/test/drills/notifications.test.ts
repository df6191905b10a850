import { setTimeout as sleep } from 'node:timers/promises';
import { fail } from '@berth/testing';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { startReceiver } from '../notification-support';
import { createLab } from '../proxmox-api-support';
import { berthForTest, storageForTest } from '../support/for-test';
import { usePostgres } from './postgres';

const postgres = usePostgres();

test.each([
  ['embedded', 1],
  ['server', 2],
])(
  '%s: a kill straight after a change delays its notification, which %d processes send once',
  async (database, processes) => {
    const storage = await storageForTest(database === 'server' ? postgres.url : '');
    const { url, requests, stop } = await startReceiver();
    onTestFinished(async () => {
      await stop();
    });
    const first = await berthForTest({ storage });
    const cluster = await createLab(first.api);
    await first.api.post('/notifications', { name: 'drill', kind: 'webhook', url });
    await first.api.post(`/clusters/${cluster}/changes`, { changes: [fail('pve1'), fail('pve2')] });
    await first.stop('SIGKILL');
    expect(requests).toEqual([]);

    await Promise.all(Array.from({ length: processes }, () => berthForTest({ storage })));
    await expect.poll(() => requests, { timeout: 60_000 }).not.toEqual([]);
    await sleep(5000);
    expect(requests).toMatchObject([{ body: { cluster, event: 'worse' } }]);
  },
);

test('a timer that has fallen silent is told of', async () => {
  const storage = await storageForTest(postgres.url);
  const { url, requests, stop } = await startReceiver();
  onTestFinished(async () => {
    await stop();
  });
  const { api } = await berthForTest({ storage });
  const [cluster] = [await createLab(api), await createLab(api)];
  await api.post('/tokens', { name: 'timer', role: 'uploader', clusters: [cluster] });
  await api.post('/notifications', { name: 'drill', kind: 'webhook', url });

  const database = new pg.Client(storage.env.DATABASE_URL);
  await database.connect();
  await database.query(
    `UPDATE clusters SET updated_at = now() - interval '1 hour'; UPDATE tokens SET created_at = now() - interval '1 hour'`,
  );
  await database.end();
  await expect.poll(() => requests, { timeout: 60_000 }).not.toEqual([]);
  await sleep(3000);
  expect(requests).toMatchObject([{ body: { cluster, changes: [{ kind: 'stale', trend: 'worse' }] } }]);
});
