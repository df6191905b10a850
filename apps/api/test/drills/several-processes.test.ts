import { expect, test, vi } from 'vitest';
import { issueToken } from '../support/accounts';
import { followEvents } from '../support/events';
import { berthForTest, storageForTest } from '../support/for-test';
import { standInForTest } from '../support/sample-data';
import { usePostgres } from './postgres';
import { CLUSTER, createCluster, Ledger } from './writers';

const postgres = usePostgres();

/** They start together on an empty database, and so race to migrate it. */
async function startTogether(database: string, count: number) {
  const storage = await storageForTest(database === 'server' ? postgres.url : '');
  const apis = (await Promise.all(Array.from({ length: count }, () => berthForTest({ storage })))).map(
    ({ api }) => api,
  );
  await createCluster(apis[0]);
  return [apis[0], apis.at(-1)];
}

test('four processes that start together all come up', async () => {
  for (const api of await startTogether('server', 4)) expect((await api.get(CLUSTER)).status).toBe(200);
});

const SETUPS = [
  ['server', 2],
  ['embedded', 1],
] as const;

test.each(SETUPS)(
  '%s, %i processes: 50 concurrent writers lose nothing, and history has no gap',
  async (database, count) => {
    const apis = await startTogether(database, count);
    const ledger = new Ledger();
    const start = performance.now();
    await Promise.all(
      Array.from({ length: 50 }, async (_, writer) => {
        for (let i = 0; i < 10; i++) await ledger.write(apis[writer % 2]);
      }),
    );
    console.log(
      `${database}: ${ledger.acknowledged.size} writes in ${Math.round(performance.now() - start)} ms`,
    );
    expect(ledger.failures).toEqual([]);
    for (const api of apis) await ledger.audit(api);
  },
);

test.each(SETUPS)(
  '%s, %i processes: of two writes that would conflict together, one is refused',
  async (database, count) => {
    const apis = await startTogether(database, count);
    for (let round = 0; round < 25; round++) {
      const resources = [`vm:${100 + 2 * round}`, `vm:${101 + 2 * round}`];
      const changes = resources.map((id) => ({ op: 'add-resource', resource: { id, node: 'pve1' } }));
      await apis[0].post(`${CLUSTER}/changes`, { changes });
      const answers = await Promise.all(
        ['together', 'separate'].map((affinity, i) =>
          apis[i].post(`${CLUSTER}/rules`, {
            id: `${affinity}-${round}`,
            type: 'colocation',
            resources,
            affinity,
          }),
        ),
      );
      expect(answers.map(({ status }) => status).sort()).toEqual([201, 422]);
    }
    expect((await apis[1].get(`${CLUSTER}/state`)).body.droppedRules).toEqual([]);
  },
);

test("one process sees another's writes, deletions and revocations at once, and tells its listeners", async () => {
  const [writer, reader] = await startTogether('server', 2);
  const { events, close } = await followEvents(reader);
  const ledger = new Ledger();
  for (let revision = 3; revision <= 30; revision++) {
    await ledger.write(writer);
    expect((await reader.get(`${CLUSTER}/state`)).body.revision).toBe(revision);
  }
  await vi.waitFor(() => expect(events.at(-1)).toEqual({ cluster: 'drill', revision: 30 }), 30_000);
  close();

  await writer.delete(CLUSTER);
  expect((await reader.get(CLUSTER)).status).toBe(404);
  await createCluster(writer);
  expect((await reader.get(`${CLUSTER}/rules`)).body.items).toEqual([]);

  const { name, secret } = await issueToken(writer, 'viewer');
  expect((await reader.withToken(secret).get(CLUSTER)).status).toBe(200);
  await writer.delete(`/tokens/${name}`);
  expect((await reader.withToken(secret).get(CLUSTER)).status).toBe(401);
});

test('each sync of a connected cluster runs in one process only', async () => {
  const [api] = await startTogether('server', 2);
  const node = await standInForTest();
  await api.post('/connections', { name: 'live', ...node.endpoint, intervalSeconds: 5 });
  const times: number[] = [];
  node.intercept = ({ line }) => {
    if (line === 'GET /version') times.push(performance.now());
  };
  await vi.waitUntil(() => times.length >= 3, 120_000);
  await api.delete('/clusters/live');
  // A second run of the same job would follow the first within a poll. Load only widens the gaps.
  expect(Math.min(times[1] - times[0], times[2] - times[1])).toBeGreaterThan(2500);
});
