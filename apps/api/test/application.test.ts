import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { ROLES } from '../src/access/access';
import { Gate } from '../src/access/gate';
import { Housekeeping } from '../src/database/housekeeping';
import { migrate, unmigrate } from '../src/database/migrate';
import {
  Client,
  followEvents,
  issueToken,
  PASSWORD,
  secretIn,
  signedInUser,
  TEST_SERVER_URL,
} from './support';
import { openInProcess } from './support/in-process';

let berth: Awaited<ReturnType<typeof openInProcess>>;
let api: Client;
beforeAll(async () => {
  berth = await openInProcess();
  await berth.app.listen(0, '127.0.0.1');
  api = new Client(await berth.app.getUrl());
});
afterAll(async () => {
  berth.app.getHttpServer().closeAllConnections();
  await berth.close();
});

/** Who should get in, stated apart from the routes' own decorators. The first match holds. */
const POLICY: [RegExp, string][] = [
  [/^GET \/(\*|healthz|readyz|api\/docs.*|api\/openapi\.json)$/, 'public'],
  [/^\w+ \/api\/auth\/(session|setup|reset-password|sso|sso\/callback)$/, 'public'],
  [/^PUT \/api\/auth\/password$/, 'viewer'],
  [/^\w+ \/api\/v1\/(users|tokens|notifications)/, 'administrator'],
  [/^(POST|PATCH|PUT|DELETE) \/api\/v1\/(connections.*|clusters\/:name\/connection)$/, 'administrator'],
  [/^GET /, 'viewer'],
  [/^POST .*\/(preview|explain|export|commands|pcs|crm)$/, 'viewer'],
  [/^POST .*\/(resilience.*|rescue|maintenance|rolling-update.*|advice|recipes|standby|growth)$/, 'viewer'],
  [/./, 'operator'],
];

const leastRoleOf = ({ method, url }) =>
  POLICY.find(([pattern]) => pattern.test(`${method.replace('HEAD', 'GET')} ${url}`))[1];

/** Proxmox's clients send the same secret in their own way, with the cluster's name. */
async function walk({ method, url }, token, cluster = 'none') {
  const isProxmox = url.startsWith('/api2');
  const path = url
    .replace('clusters/:name', `clusters/${cluster}`)
    .replace('json/*', 'json/version')
    .replaceAll(/:\w+|\*/g, 'none');
  const response = await fetch(api.url + path, {
    method,
    headers: token && {
      authorization: isProxmox
        ? `PVEAPIToken=${token.name}@berth!${cluster}=${token.secret}`
        : `Bearer ${token.secret}`,
    },
  });
  const isStream = response.headers.get('content-type')?.includes('event-stream');
  return {
    status: response.status,
    text: (await (isStream ? response.body?.cancel() : response.text())) ?? '',
  };
}

const isRefused = ({ status }) => [401, 403].includes(status);

test('every route admits the roles that it should, and no other', async () => {
  const callers = [undefined, ...(await Promise.all(ROLES.map((role) => issueToken(api, role))))];
  const uploader = await issueToken(api, 'uploader');
  await api.post('/clusters', { name: 'walked', manager: 'proxmox' });
  const { routes } = berth.app.get(Gate);
  expect(routes.length).toBeGreaterThan(20);

  const wrong = [];
  for (const route of routes) {
    const [{ method, url }, least] = [route, leastRoleOf(route)];
    for (const [rank, token] of callers.entries()) {
      const answer = await walk(route, token, url.startsWith('/api2') ? 'walked' : 'none');
      const expected = rank > ROLES.indexOf(least) ? 'admitted' : rank === 0 ? 401 : 403;
      const actual = isRefused(answer) ? answer.status : 'admitted';
      if (actual !== expected)
        wrong.push(`${method} ${url} as ${ROLES[rank - 1] ?? 'nobody'}: ${actual}, not ${expected}`);
    }
    const mayUpload = least === 'public' || `${method} ${url}` === 'PUT /api/v1/clusters/:name/files';
    if (isRefused(await walk(route, uploader)) === mayUpload) wrong.push(`${method} ${url} as uploader`);
  }
  expect(wrong).toEqual([]);
});

test("on every route, a cluster that is not an account's own does not exist", async () => {
  await api.post('/clusters', { name: 'granted', manager: 'proxmox' });
  await api.post('/clusters', { name: 'concealed', manager: 'proxmox' });
  const token = await issueToken(api, 'administrator', ['granted', 'granted-but-absent']);

  const wrong = [];
  for (const route of berth.app.get(Gate).routes) {
    const { method, url } = route;
    const complain = (fault) => wrong.push(`${method} ${url} ${fault}`);
    if (/clusters\/:name|^\/api2/.test(url)) {
      const [hidden, absent] = [await walk(route, token, 'concealed'), await walk(route, token, 'never-was')];
      if (![401, 404].includes(hidden.status)) complain(`answers ${hidden.status} for a hidden cluster`);
      if (hidden.status !== absent.status || hidden.text.replaceAll('concealed', 'never-was') !== absent.text)
        complain('tells a hidden cluster from an absent one');
      const own = method === 'DELETE' && url.endsWith(':name') ? 'granted-but-absent' : 'granted';
      if (isRefused(await walk(route, token, own))) complain('refuses its own cluster');
      continue;
    }
    // What administers Berth as a whole could give an account more clusters.
    const answer = await walk(route, token);
    if ((answer.status === 403) !== (leastRoleOf(route) === 'administrator'))
      complain(`answers ${answer.status}. Does it filter clusters, and say so with FILTERS_CLUSTERS?`);
    if (answer.text.includes('concealed')) complain('names a hidden cluster');
  }
  expect(wrong).toEqual([]);
  expect((await api.get('/clusters/concealed')).body.revision).toBe(1);
});

describe('credentials', () => {
  test('none is stored in the clear, and each stops working when it expires', async () => {
    const [token, user] = [await issueToken(api, 'viewer'), await signedInUser(api, 'viewer')];
    const link = secretIn((await api.post(`/users/${user.name}/password-link`)).body.path);
    const tables = ['tokens', 'sessions', 'one_time_links'];
    const stored = JSON.stringify(
      await Promise.all([...tables, 'users'].map((table) => berth.dataSource.query(`TABLE ${table}`))),
    );
    for (const secret of [token.secret, link, PASSWORD, user.browser.headers.cookie.split('=')[1]]) {
      expect(stored).not.toContain(secret);
    }

    for (const table of tables)
      await berth.dataSource.query(`UPDATE ${table} SET expires_at = now() - interval '1 s'`);
    expect((await token.client.get('/clusters')).status).toBe(401);
    expect((await user.browser.get('/clusters')).status).toBe(401);
    expect((await api.post('//api/auth/reset-password', { token: link, password: PASSWORD })).status).toBe(
      403,
    );
  });

  test('one that is in use stops working when it expires', async () => {
    const { client } = await issueToken(api, 'viewer');
    expect((await client.get('/examples')).status).toBe(200);
    const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 91 * 86_400_000);
    expect((await client.get('/examples').finally(() => clock.mockRestore())).status).toBe(401);
  });

  test('a read does not wait for a long transaction', async () => {
    const { client } = await issueToken(api, 'viewer');
    await api.post('/clusters', { name: 'waiting', manager: 'proxmox' });
    await client.get('/clusters/waiting/state');
    const answer = await berth.dataSource.transaction(() => client.get('/clusters/waiting/state'));
    expect(answer.status).toBe(200);
  });

  test('a revoked token hears of no further write', async () => {
    const { name, client } = await issueToken(api, 'viewer');
    const { events, ended } = await followEvents(client);
    await api.delete(`/tokens/${name}`);
    await api.post('/clusters', { name: 'unheard', manager: 'proxmox' });
    await ended;
    expect(events).toEqual([]);
  });
});

describe('the schema', () => {
  test('the migrations give what the entities describe', async () => {
    const { upQueries } = await berth.dataSource.driver.createSchemaBuilder().log();
    expect(upQueries.map(({ query }) => query)).toEqual([]);
  });

  test("every migration can be undone, and a newer release's data is refused", async () => {
    const attempt = berth.dataSource.transaction(async (transaction) => {
      await unmigrate(transaction);
      const tables = await transaction.query(`SELECT tablename FROM pg_tables WHERE schemaname = 'public'`);
      expect(tables).toEqual([{ tablename: 'migrations' }]);
      await transaction.query(
        `INSERT INTO migrations (timestamp, name) VALUES (9999999999999, 'Future9999999999999')`,
      );
      await migrate(transaction);
    });
    await expect(attempt).rejects.toThrow('newer release');
  });

  test.skipIf(TEST_SERVER_URL)('the embedded database takes back the room of dead rows', async () => {
    const { dataSource, app } = berth;
    const size = async () =>
      Number((await dataSource.query(`SELECT pg_relation_size('churn') AS size`))[0].size);
    await dataSource.query(`CREATE TABLE churn AS SELECT repeat('x', 1000) FROM generate_series(1, 20000)`);
    await dataSource.query('DELETE FROM churn');
    await app.get(Housekeeping).tidy();
    expect(await size()).toBe(0);
    await dataSource.query('DROP TABLE churn');
  });
});
