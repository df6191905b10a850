import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { runBerth } from '../support/server';
import { berthForTest, storageForTest } from '../support/for-test';
import { usePostgres } from './postgres';
import { createCluster, Ledger } from './writers';

const postgres = usePostgres();

test.each(['embedded', 'server'])('%s: 20 kills during writes lose none', async (database) => {
  const storage = await storageForTest(database === 'server' ? postgres.url : '');
  const ledger = new Ledger();
  let berth = await berthForTest({ storage });
  await createCluster(berth.api);

  for (let kill = 0; kill < 20; kill++) {
    const { api } = berth;
    const before = ledger.acknowledged.size;
    const writers = Array.from({ length: 4 }, async () => {
      while ((await ledger.write(api)) === 200);
    });
    await vi.waitUntil(() => ledger.acknowledged.size > before, 60_000);
    await sleep(kill * 13);
    await berth.stop('SIGKILL');
    await Promise.all(writers);
    berth = await berthForTest({ storage });
    await ledger.audit(berth.api);
  }
  expect(ledger.failures.filter(({ status }) => status !== 0)).toEqual([]);
  console.log(`${database}: ${ledger.acknowledged.size} writes acknowledged, none lost`);
});

test('a second process is kept off the embedded database', async () => {
  const storage = await storageForTest('');
  const { api } = await berthForTest({ storage });
  const second = await runBerth(['serve'], storage.env);
  expect(second).toMatchObject({ code: 2, stderr: expect.stringContaining('Another Berth process') });
  expect((await api.get('//readyz')).status).toBe(200);
});
