import { expect, test } from 'vitest';
import { sharedBerth } from './support';

const api = sharedBerth();

test('health needs no credentials', async () => {
  expect((await api.anonymous().get('//healthz')).status).toBe(200);
  expect((await api.anonymous().get('//readyz')).status).toBe(200);
});

test('a missing or wrong token gets 401 before the route or the body is looked at', async () => {
  for (const client of [api.anonymous(), api.withToken('wrong')]) {
    for (const answer of [await client.get('/nothing'), await client.post('/clusters', '{broken')]) {
      expect(answer.status).toBe(401);
      expect(answer.headers.get('content-type')).toContain('application/problem+json');
      expect(answer.body).toMatchObject({ status: 401, code: 'unauthenticated' });
    }
  }
});

test('an unknown API route is a problem document, and not the dashboard', async () => {
  expect((await api.get('/nothing')).body).toMatchObject({ status: 404, code: 'not-found' });
});

test('the API reference loads from Berth alone', async () => {
  const page = await api.anonymous().get('//api/docs');
  const assets = [...page.body.matchAll(/(?:src|href)="(?!data:)([^"]+)"/g)].map((match) => match[1]);
  expect(assets).toHaveLength(3);
  for (const asset of assets) expect((await api.anonymous().get(`/${asset}`)).status).toBe(200);
  expect((await api.anonymous().get('//api/openapi.json')).body.paths).toHaveProperty(['/healthz']);
});

test('a malformed body gets 400 with the path of each fault', async () => {
  const { body } = await api.post('/tokens', { name: 'a b', role: 'king' });
  expect(body).toMatchObject({
    status: 400,
    code: 'malformed-request',
    issues: [{ path: 'name' }, { path: 'role' }],
  });
  expect((await api.post('/tokens', '{"name":')).body).toMatchObject({
    status: 400,
    code: 'malformed-request',
  });
  expect((await api.post('/tokens', '{"__proto__":{}}')).status).toBe(400);
  expect((await api.get('/users/%zz')).body.code).toBe('malformed-request');
});

test('a body sent as curl sends it by default is told which header it lacks', async () => {
  const { body } = await api.post('/tokens', '{}', { 'content-type': 'application/x-www-form-urlencoded' });
  expect(body).toMatchObject({
    status: 415,
    detail: expect.stringContaining('Content-Type: application/json'),
  });
});

test('a JSON content type without a body is no fault', async () => {
  expect((await api.delete('/tokens/none', { 'content-type': 'application/json' })).body.code).toBe(
    'unknown-token',
  );
});

test.each([
  ['/tokens', '['.repeat(100), 'levels of nesting'],
  ['/tokens', `[${'0,'.repeat(600_000)}0]`, 'JSON values'],
  ['//api/auth/session', JSON.stringify({ name: 'x'.repeat(70_000) }), '65536 bytes'],
])('a body past a limit is refused before it is parsed (%#)', async (path, text, limit) => {
  expect((await api.post(path, text)).body).toMatchObject({
    status: 413,
    detail: expect.stringContaining(limit),
  });
});
