import { maintain } from '@berth/testing';
import { expect, test } from 'vitest';
import { sharedBerth, uniqueName } from './support';

const api = sharedBerth();

async function create() {
  const name = uniqueName('fleet');
  expect((await api.post('/clusters', { name, example: 'proxmox-9-rules' })).status).toBe(201);
  return name;
}

const entryOf = async (name) => (await api.get('/fleet')).body.items.find((entry) => entry.name === name);

test('the fleet has the verdict of each cluster’s newest revision, or says that it is pending', async () => {
  const name = await create();
  for (const changes of [[], [maintain('pve2'), maintain('pve3')]]) {
    await api.post(`/clusters/${name}/changes`, { changes });
    expect(await entryOf(name)).toMatchObject({ verdict: null, pending: true });
    const { grade, message, headroom } = (await api.get(`/clusters/${name}/resilience/verdict`)).body;
    await expect
      .poll(() => entryOf(name), { timeout: 60_000 })
      .toMatchObject({ verdict: { grade, message, headroom }, pending: false });
  }
});

test('labels are kept once each, enter the history, and go with their cluster', async () => {
  const name = await create();
  const path = `/clusters/${name}`;
  expect((await api.put(`${path}/labels`, { labels: ['two words'] })).status).toBe(400);
  await api.put(`${path}/labels`, { labels: ['prod', 'site:zürich', 'prod'] });
  expect((await entryOf(name)).labels).toEqual(['prod', 'site:zürich']);
  expect((await api.get(`${path}/history`)).body.items[0].summary).toBe('Labelled it prod and site:zürich.');

  await api.delete(path);
  await api.post('/clusters', { name, manager: 'proxmox' });
  expect((await api.get(`${path}/labels`)).body).toEqual({ labels: [] });
});

test('a token for one cluster sees no other', async () => {
  const [own] = [await create(), await create()];
  const { secret } = (await api.post('/tokens', { name: uniqueName('one'), role: 'viewer', clusters: [own] }))
    .body;
  expect((await api.withToken(secret).get('/fleet')).body.items).toMatchObject([{ name: own }]);
});
