import { afterAll, beforeAll, expect, test } from 'vitest';
import { Config } from '../src/config/config';
import { Client, PASSWORD, signIn, startBerth, type RunningBerth } from './support';
import { startIdentityProvider } from './support/identity-provider';

const provider = await startIdentityProvider();
let berth: RunningBerth;
beforeAll(async () => {
  berth = await startBerth({ env: provider.env });
  provider.admit(berth.url);
  for (const name of ['orders', 'shop']) await berth.api.post('/clusters', { name, manager: 'proxmox' });
});
afterAll(async () => {
  provider.stop();
  await berth.stop();
});

/** Follows the redirects as a new browser would, and logs in at the provider. `meddle` may change the way back. */
async function signOn(login: string, page = '/', meddle = (url: URL) => url) {
  const jar = new Map<string, string>();
  const cookie = () => [...jar].map((pair) => pair.join('=')).join('; ');
  let url = new URL(`/api/auth/sso?page=${encodeURIComponent(page)}`, berth.url);
  while (url.origin !== berth.url || url.pathname.startsWith('/api/')) {
    if (url.pathname.endsWith('/callback')) url = meddle(url);
    const form = url.pathname.startsWith('/interaction/') && { method: 'POST', body: `login=${login}` };
    const { headers } = await fetch(url, { ...form, redirect: 'manual', headers: { cookie: cookie() } });
    for (const line of headers.getSetCookie()) jar.set(...line.split(';')[0].split('='));
    url = new URL(headers.get('location'), url);
  }
  return { endsAt: url.pathname + url.search, browser: new Client(berth.url, { cookie: cookie() }) };
}

const clustersOf = async (browser: Client) =>
  (await browser.get('/clusters')).body.items.map(({ name }) => name);

test('groups give a role on chosen clusters, anew at each sign-in', async () => {
  provider.people.ana = { preferred_username: 'Ana@example.org', groups: ['dba', 'choir'] };
  const { endsAt, browser } = await signOn('ana', '/clusters/orders');
  expect(endsAt).toBe('/clusters/orders');
  expect((await browser.get('//api/auth/session')).body.user).toMatchObject({
    name: 'ana@example.org',
    role: 'operator',
  });
  expect(await clustersOf(browser)).toEqual(['orders']);
  expect((await berth.api.post('/users/ana@example.org/password-link')).body.code).toBe('single-sign-on');

  provider.people.ana.groups = ['staff'];
  await signOn('ana');
  expect(await clustersOf(browser)).toEqual(['orders', 'shop']);
  expect((await browser.delete('/clusters/orders')).status).toBe(403);

  provider.people.ana.groups = ['choir'];
  expect((await signOn('ana')).endsAt).toBe('/?sso=no-group');
  expect((await browser.get('/clusters')).status).toBe(401);
});

test("a name at the provider never opens another user's account", async () => {
  await berth.api.post('/users', { name: 'root', role: 'administrator', password: PASSWORD });
  provider.people.namesake = { preferred_username: 'root', groups: ['staff'] };
  const { endsAt, browser } = await signOn('namesake');
  expect([endsAt, (await browser.get('/clusters')).status]).toEqual(['/?sso=name-taken', 401]);
});

test('only the answer to its own request signs a browser in, and only a page of Berth follows', async () => {
  provider.people.bo = { preferred_username: 'bo', groups: ['admins'] };
  const otherState = (url: URL) => (url.searchParams.set('state', 'another'), url);
  expect((await signOn('bo', '/', otherState)).endsAt).toBe('/?sso=refused');
  expect((await signOn('nobody')).endsAt).toBe('/?sso=refused');
  const unasked = await fetch(`${berth.url}/api/auth/sso/callback?code=a&state=b`, { redirect: 'manual' });
  expect(unasked.headers.get('location')).toBe('/?sso=expired');

  const start = await signOn('bo', `//${new URL(provider.env.BERTH_OIDC_ISSUER).host}/`);
  expect([start.endsAt, (await start.browser.get('/users')).status]).toEqual(['/', 200]);
});

test('a local administrator gets in while the provider is down', async () => {
  provider.stop();
  expect((await signOn('bo')).endsAt).toBe('/?sso=provider-down');
  expect((await signIn(berth.api, 'root')).status).toBe(200);
});

test.each([
  ['BERTH_OIDC_ISSUER: must', { BERTH_OIDC_ISSUER: 'http://login.example.org' }],
  ['must be set together', { BERTH_OIDC_CLIENT_ID: '' }],
  ['BERTH_OIDC_GROUPS: must', { BERTH_OIDC_GROUPS: 'admins=administrator' }],
  ['BERTH_OIDC_GROUPS: ', { BERTH_OIDC_GROUPS: '{"dba":{"role":"operator","cluster":["orders"]}}' }],
])('refuses to start with "%s"', (message, env) => {
  expect(() => new Config({ ...provider.env, ...env })).toThrow(message);
});
