import { proxmoxCluster } from '@berth/testing';
import { exportFiles } from '@berth/formats';
import { expect, test, vi } from 'vitest';
import { exampleFiles } from '../src/clusters/examples';
import { berthForTest, followEvents, issueToken, sharedBerth, signedInUser, uniqueName } from './support';

const api = sharedBerth();

async function twoClusters() {
  const [own, other] = ['own', 'other'].map(uniqueName);
  for (const name of [own, other]) await api.post('/clusters', { name, example: 'proxmox-9-rules' });
  return { own, other };
}

test('lists, searches and metrics have only the clusters of a user or a token', async () => {
  const { own, other } = await twoClusters();
  const { browser } = await signedInUser(api, 'viewer', [own]);
  for (const client of [browser, (await issueToken(api, 'viewer', [own])).client]) {
    expect((await client.get('/clusters')).body).toMatchObject({ total: 1, items: [{ name: own }] });
    expect((await client.get(`/clusters?q=${other}`)).body.total).toBe(0);
    const labelled = (await client.get('//metrics')).body.matchAll(/cluster="(.*?)"/g);
    expect(new Set(Array.from(labelled, ([, name]) => name))).toEqual(new Set([own]));
    expect((await client.get(`/clusters/${other}/state`)).body.code).toBe('unknown-cluster');
  }
  expect((await browser.get('//api/auth/session')).body.user.clusters).toEqual([own]);
});

test('an account makes clusters only under its own names, and does not learn which others are taken', async () => {
  const [{ own, other }, spare] = [await twoClusters(), uniqueName()];
  const { client } = await issueToken(api, 'operator', [own, spare]);
  const attempts = [other, uniqueName()].flatMap((name) => [
    client.post('/clusters', { name, manager: 'proxmox' }),
    client.post('/clusters?dryRun=true', { name, manager: 'proxmox' }),
    client.post(`/clusters/${own}/copy`, { name }),
  ]);
  expect((await Promise.all(attempts)).map(({ status }) => status)).toEqual(Array(6).fill(403));
  expect((await client.post(`/clusters/${own}/copy`, { name: spare })).status).toBe(201);
});

test("a stream tells only of a user's clusters, and ends when those change", async () => {
  const { own, other } = await twoClusters();
  const { name, browser } = await signedInUser(api, 'viewer', [own]);
  const { events, ended } = await followEvents(browser);
  for (const cluster of [other, own]) await api.post(`/clusters/${cluster}/changes`, { changes: [] });
  await vi.waitFor(() => expect(events).toEqual([{ cluster: own, revision: 2 }]), 30_000);

  expect((await api.patch(`/users/${name}`, { clusters: [other] })).body).toMatchObject({
    role: 'viewer',
    clusters: [other],
  });
  await ended;
  expect((await browser.get(`/clusters/${own}`)).status).toBe(404);
  await api.patch(`/users/${name}`, { role: 'operator' });
  expect((await browser.get('/clusters')).body.total).toBe(1);
  await api.patch(`/users/${name}`, { clusters: null });
  expect((await browser.get(`/clusters/${own}`)).status).toBe(200);
});

test('the last administrator of all clusters cannot be limited, whatever limited ones there are', async () => {
  const { api } = await berthForTest();
  const { name } = await signedInUser(api, 'administrator');
  await signedInUser(api, 'administrator', ['lab']);
  expect((await api.patch(`/users/${name}`, { clusters: ['lab'] })).body.code).toBe('last-administrator');
  expect((await api.delete(`/users/${name}`)).body.code).toBe('last-administrator');
});

test('an uploader sends the files of its cluster, and can neither read nor wipe it', async () => {
  const { own, other } = await twoClusters();
  const { client } = await issueToken(api, 'uploader', [own]);
  const files = { ...(await exampleFiles('proxmox-9-rules')), 'rules.cfg': '' };
  const { body } = await client.put(`/clusters/${own}/files`, { files });
  expect(body).toMatchObject({ revision: 2, diff: { rules: [] } });
  expect((await api.get(`/clusters/${own}`)).body.counts.rules).toBe(0);

  const tiny = exportFiles(proxmoxCluster({ on: { lone: [] } })).files;
  const refused = await Promise.all([
    client.put(`/clusters/${other}/files`, { files }),
    client.put(`/clusters/${own}/files?dryRun=true`, { files }),
    client.put(`/clusters/${own}/files`, { files: tiny, confirm: true }),
  ]);
  expect(refused.map(({ body }) => body.code)).toEqual(['unknown-cluster', 'forbidden', 'loses-most']);
});
