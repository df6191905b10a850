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
