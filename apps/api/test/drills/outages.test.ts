import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { berthForTest, storageForTest } from '../support/for-test';
import { usePostgres } from './postgres';
import { CLUSTER, createCluster, Ledger } from './writers';

const postgres = usePostgres();

test.each(['fast', 'immediate'] as const)(
  'a %s database restart under load gives 503s, and then all is well',
  async (mode) => {
    const { api, output } = await berthForTest({ storage: await storageForTest(postgres.url) });
    await createCluster(api);
    const ledger = new Ledger();
    const progress = (count: number) => {
      const target = ledger.acknowledged.size + count;
      return vi.waitUntil(() => ledger.acknowledged.size >= target, 60_000);
    };
    const load = { running: true };
    const writers = Array.from({ length: 20 }, async () => {
      while (load.running) if ((await ledger.write(api)) !== 200) await sleep(50);
    });

    await progress(50);
    postgres.stop(mode);
    const start = performance.now();
    expect((await api.get(CLUSTER)).body).toMatchObject({ status: 503, code: 'database-unavailable' });
    const refusedInMs = Math.round(performance.now() - start);
    expect((await api.get('//readyz')).status).toBe(503);
    expect((await api.get('//healthz')).status).toBe(200);
    expect((await api.get('//metrics')).body).toContain('berth_database_up 0');
    await sleep(2000);
    postgres.start();
    await progress(50);
    load.running = false;
    await Promise.all(writers);

    expect(new Set(ledger.failures.map(({ status }) => status)), output.stderr.slice(-3000)).toEqual(
      new Set([503]),
    );
    await ledger.audit(api);
    console.log(
      `${mode}: 503 in ${refusedInMs} ms; ${ledger.acknowledged.size} writes acknowledged, none lost`,
    );
  },
);

test('a database that falls silent gives a 503 too, and not a hang', async () => {
  const storage = await storageForTest(postgres.url);
  const relay = await openRelay(storage.env.DATABASE_URL);
  const { api } = await berthForTest({ storage, env: { DATABASE_URL: relay.url } });
  await createCluster(api);
  const ledger = new Ledger();

  relay.silent = true;
  expect(await ledger.write(api)).toBe(503);
  console.log(`silent: 503 in ${Math.round(ledger.failures[0].ms)} ms`);
  relay.silent = false;
  await vi.waitUntil(async () => (await ledger.write(api)) === 200, 60_000);
  await ledger.audit(api);
});

/** Passes bytes to the database and back, or swallows them as a dead network does. */
async function openRelay(databaseUrl: string) {
  const target = new URL(databaseUrl);
  const pass = (from: Socket, to: Socket) =>
    from
      .on('data', (bytes) => relay.silent || to.write(bytes))
      .on('error', () => {})
      .on('close', () => to.destroy());
  const server = createServer((client) => {
    const database = connect(Number(target.port), target.hostname);
    pass(client, database);
    pass(database, client);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const { port } = server.address() as AddressInfo;
  const relay = { silent: false, url: Object.assign(new URL(databaseUrl), { port }).href };
  return relay;
}
