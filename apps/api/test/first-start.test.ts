import { readdir, stat } from 'node:fs/promises';
import { connect } from 'node:net';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import {
  ADMIN_TOKEN,
  browserOf,
  createStorage,
  issueToken,
  PASSWORD,
  runBerth,
  secretIn,
  signIn,
  startBerth,
} from './support';
import type { RunningBerth } from './support';

// One server's life, in order: from its first start to its shutdown.
let berth: RunningBerth;
beforeAll(async () => {
  berth = await startBerth({ storage: await createStorage(), env: { BERTH_LOG_LEVEL: 'debug' } });
});
afterAll(async () => {
  await berth.stop();
  await berth.storage.remove();
});

test('only the printed link creates the administrator, and only once', async () => {
  const stranger = berth.api.anonymous();
  const setUp = (token: string | undefined, name: string) =>
    stranger.post('//api/auth/setup', { token, name, password: PASSWORD });
  expect(berth.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect((await stranger.get('//api/auth/session')).body).toMatchObject({ user: null, setupNeeded: true });
  expect((await setUp('a guess', 'admin')).body.code).toBe('invalid-link');

  const token = secretIn(berth.output.stdout);
  const answers = await Promise.all([setUp(token, 'admin'), setUp(token, 'admin')]);
  expect(answers.map(({ status }) => status).sort()).toEqual([201, 403]);
  expect((await stranger.get('//api/auth/session')).body).toMatchObject({ user: null, setupNeeded: false });
});

test('the last administrator can be neither removed nor demoted', async () => {
  await berth.api.post('/users', { name: 'invited', role: 'administrator' });
  expect((await berth.api.delete('/users/admin')).body.code).toBe('last-administrator');
  expect((await berth.api.patch('/users/admin', { role: 'viewer' })).body.code).toBe('last-administrator');
});

test('a locked-out administrator gets back in from the command line, while Berth runs', async () => {
  const oldSession = browserOf(berth.api, await signIn(berth.api, 'admin'));
  for (let i = 0; i < 51; i++) await signIn(berth.api, 'admin', 'a wrong password');
  expect((await signIn(berth.api, 'admin')).status).toBe(429);
  const [known, unknown] = await Promise.all(
    ['admin', 'nobody'].map((user) => runBerth(['reset-password', user], berth.storage.env)),
  );
  expect(unknown).toMatchObject({ code: 2, stderr: 'There is no user "nobody".\n' });

  const reset = { token: secretIn(known!.stdout), password: 'a password to remember' };
  const browser = browserOf(berth.api, await berth.api.anonymous().post('//api/auth/reset-password', reset));
  expect((await browser.get('/users')).status).toBe(200);
  expect((await oldSession.get('/users')).status).toBe(401);
  expect((await signIn(berth.api, 'admin', reset.password)).status).toBe(200);
});

test('nobody else can read the data folder', async () => {
  const folder = berth.storage.env.BERTH_DATA_DIR;
  const modes = await Promise.all(
    (await readdir(folder)).map(async (name) => (await stat(join(folder, name))).mode),
  );
  expect(new Set(modes.map((mode) => mode & 0o077))).toEqual(new Set([0]));
});

test('the log is JSON that says who did what, and holds no secret', async () => {
  const { name, secret, client } = await issueToken(berth.api, 'viewer');
  await client.delete('/users/line%0Abreak?token=in-the-query');
  await vi.waitFor(() => expect(berth.output.stderr).toContain('line%0Abreak'), 30_000);

  const log = berth.output.stderr;
  const entries = log
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(entries).toContainEqual(
    expect.objectContaining({ method: 'DELETE', status: 403, actor: `token:${name}` }),
  );
  for (const kept of [secret, PASSWORD, ADMIN_TOKEN, secretIn(berth.output.stdout), 'in-the-query']) {
    expect(log).not.toContain(kept);
  }
});

test('shutdown finishes the request under way, and does not wait for streams or idle connections', async () => {
  const { hostname, port } = new URL(berth.url);
  const events = await fetch(`${berth.url}/api/v1/events`, { headers: berth.api.headers });
  const [idle, writer] = [connect(Number(port), hostname), connect(Number(port), hostname)];
  idle.on('error', () => {});
  const body = JSON.stringify({ name: 'late', role: 'viewer' });
  writer.write(
    `POST /api/v1/users HTTP/1.1\r\nHost: ${hostname}\r\nAuthorization: Bearer ${ADMIN_TOKEN}\r\n` +
      `Content-Type: application/json\r\nContent-Length: ${body.length}\r\nExpect: 100-continue\r\n\r\n`,
  );
  await once(writer, 'readable');

  const stopped = berth.stop();
  await events.text();
  writer.write(body);
  expect(await text(writer)).toContain('HTTP/1.1 201');
  expect((await stopped).code).toBe(0);
});
