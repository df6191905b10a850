import { describe, expect, test } from 'vitest';
import {
  browserOf,
  followEvents,
  issueToken,
  PASSWORD,
  secretIn,
  sharedBerth,
  signedInUser,
  signIn,
  uniqueName,
} from './support';

const api = sharedBerth();
const NEW_PASSWORD = 'a different long password';

describe('browser logins', () => {
  test('the cookie is hidden from scripts and other sites, and signing out ends it on the server', async () => {
    const name = uniqueName();
    await api.post('/users', { name, role: 'viewer', password: PASSWORD });
    const answer = await signIn(api, ` ${name.toUpperCase()}`);
    expect(answer.body.user).toEqual({ name, role: 'viewer' });
    expect(answer.headers.get('set-cookie')).toMatch(/HttpOnly.*SameSite=Strict/);

    const browser = browserOf(api, answer);
    expect((await browser.get('//metrics')).status).toBe(200);
    expect((await browser.withHeaders({ authorization: 'Bearer wrong' }).get('//metrics')).status).toBe(401);
    expect((await browser.withHeaders({ authorization: 'Basic cHJveHk=' }).get('//metrics')).status).toBe(
      200,
    );
    await browser.delete('//api/auth/session');
    expect((await browser.get('//metrics')).status).toBe(401);
    expect((await browser.get('//api/auth/session')).body.user).toBeNull();
  });

  test('a write that another site starts is refused', async () => {
    const { browser } = await signedInUser(api, 'administrator');
    const write = (headers: Record<string, string>) =>
      browser.post('/tokens', { name: uniqueName(), role: 'viewer' }, headers);
    expect((await write({ 'sec-fetch-site': 'cross-site' })).status).toBe(403);
    expect((await write({ 'sec-fetch-site': 'same-site' })).status).toBe(403);
    expect((await write({ origin: 'http://127.0.0.1:1' })).status).toBe(403);
    expect((await write({ origin: api.url })).status).toBe(201);
  });

  test('guesses sent at once are throttled, and then the right password waits too', async () => {
    const name = uniqueName();
    await api.post('/users', { name, role: 'viewer', password: PASSWORD });
    const guesses = await Promise.all(Array.from({ length: 7 }, (_, i) => signIn(api, name, `guess ${i}`)));
    expect(guesses.map(({ status }) => status).sort()).toEqual([401, 401, 401, 401, 401, 429, 429]);
    const right = await signIn(api, name, PASSWORD, { 'x-forwarded-for': '192.0.2.1' });
    expect(right.body.code).toBe('too-many-attempts');
    expect(Number(right.headers.get('retry-after'))).toBeGreaterThan(60);
  });

  test('an unknown name, and a user with no password yet, get the answer of a wrong password', async () => {
    const invited = uniqueName();
    await api.post('/users', { name: invited, role: 'viewer' });
    expect((await signIn(api, invited, '')).body.code).toBe('wrong-credentials');
    expect((await signIn(api, 'no\0body')).body.code).toBe('wrong-credentials');
  });

  test('changing a password needs the current one, and ends the sessions that it opened', async () => {
    const { name, browser } = await signedInUser(api, 'viewer');
    const change = (current: string) =>
      browser.put('//api/auth/password', { current, password: NEW_PASSWORD });
    expect((await change('wrong')).body.code).toBe('wrong-password');
    const renewed = browserOf(api, await change(PASSWORD));
    expect((await browser.get('//metrics')).status).toBe(401);
    expect((await renewed.get('//api/auth/session')).body.user.name).toBe(name);
  });

  test('pages may load scripts from Berth alone, and may not be framed', async () => {
    const policy = (await api.get('//api/docs')).headers.get('content-security-policy')?.split(';');
    expect(policy).toEqual(
      expect.arrayContaining(["default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"]),
    );
  });
});

describe('users', () => {
  test('a password link works once, and a newer link replaces it', async () => {
    const name = uniqueName();
    expect((await api.post('/users', { name, role: 'operator' })).body.hasPassword).toBe(false);
    const link = async () => secretIn((await api.post(`/users/${name}/password-link`)).body.path);
    const use = (token?: string) =>
      api.anonymous().post('//api/auth/reset-password', { token, password: PASSWORD });
    const [first, second] = [await link(), await link()];

    expect((await use(first)).body.code).toBe('invalid-link');
    const asSetup = await api.post('//api/auth/setup', { token: second, name: 'admin', password: PASSWORD });
    expect(asSetup.body.code).toBe('invalid-link');
    expect((await use(second)).body.user).toEqual({ name, role: 'operator' });
    expect((await use(second)).body.code).toBe('invalid-link');
  });

  test('a new role and a removal hold at once for an open session', async () => {
    const { name, browser } = await signedInUser(api, 'viewer');
    await api.patch(`/users/${name}`, { role: 'operator' });
    expect((await browser.get('//api/auth/session')).body.user.role).toBe('operator');
    expect((await api.delete(`/users/${name}`)).status).toBe(204);
    expect((await browser.get('//metrics')).status).toBe(401);
  });

  test('a name is taken whatever its case, and a short password is refused', async () => {
    const name = uniqueName();
    await api.post('/users', { name, role: 'viewer' });
    expect((await api.post('/users', { name: name.toUpperCase(), role: 'viewer' })).body.code).toBe(
      'user-exists',
    );
    const short = await api.post('/users', { name: uniqueName(), role: 'viewer', password: 'short' });
    expect(short.body).toMatchObject({ status: 400, detail: 'Password: use 12 characters or more.' });
  });
});

test.each(['signing out', 'removal'])(
  '%s ends the stream of an open tab, with no event to wait for',
  async (how) => {
    const { name, browser } = await signedInUser(api, 'viewer');
    const { ended } = await followEvents(browser);
    await (how === 'removal' ? api.delete(`/users/${name}`) : browser.delete('//api/auth/session'));
    await ended;
    expect((await browser.get('/events')).status).toBe(401);
  },
);

describe('tokens', () => {
  test('the secret is shown once, and a revocation holds at once', async () => {
    const { name, secret, client } = await issueToken(api, 'viewer');
    expect(secret).toMatch(/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/);
    const { items } = (await api.get('/tokens')).body;
    expect(JSON.stringify(items)).not.toContain(secret);
    expect(items).toContainEqual(
      expect.objectContaining({ name, createdBy: 'admin', expiresAt: expect.any(String) }),
    );

    expect((await client.get('//metrics')).status).toBe(200);
    await api.delete(`/tokens/${name}`);
    expect((await client.get('//metrics')).status).toBe(401);
  });

  test('an expiry in the past is refused, and null means never', async () => {
    const issue = (expiresAt: string | null) =>
      api.post('/tokens', { name: uniqueName(), role: 'viewer', expiresAt });
    expect((await issue('2020-01-01T00:00:00Z')).body.detail).toBe('Expires at: is in the past.');
    expect((await issue(null)).body.expiresAt).toBeNull();
  });
});
