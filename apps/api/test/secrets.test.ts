import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../src/package-path';
import { berthForTest, issueToken, runBerth, sharedBerth, storageForTest, uniqueName } from './support';

const XML = readFileSync(packagePath('libs/formats/src/pacemaker/fixtures/odd-secrets.xml'), 'utf8');
const secretsIn = (value: unknown) => [...new Set(JSON.stringify(value).match(/SEK-[\w-]+/g))].sort();
const exportOf = async (api, cluster) => (await api.get(`${cluster}/export`)).body.files;

/** All that a viewer can read of a cluster. */
async function viewerSees(api, cluster: string) {
  const { client } = await issueToken(api, 'viewer');
  const { items } = (await client.get(`${cluster}/history`)).body;
  const entries = items
    .flatMap(({ revision }) => [`history/${revision}`, `history/${revision}/undo`])
    .slice(0, -1);
  const paths = [
    'state',
    'nodes',
    'resources',
    'rules',
    'options',
    'export',
    'advice',
    'history',
    ...entries,
  ];
  const answers = await Promise.all(paths.map((path) => client.get(`${cluster}/${path}`)));
  expect(paths.filter((_, i) => answers[i].status !== 200)).toEqual([]);
  return secretsIn(answers.map(({ body }) => body));
}

test("no secret reaches a viewer, and importing an operator's export again loses none", async () => {
  const api = sharedBerth();
  const name = uniqueName();
  const cluster = `/clusters/${name}`;
  await api.post('/clusters', { name, files: { 'cib.xml': XML } });
  const changes = [
    { op: 'set-resource', resource: 'tpl', settings: { parameters: { password: 'SEK-typed' } } },
    { op: 'set-node-attribute', node: 'n2', name: 'bmc_password', value: 'SEK-typed-attribute' },
    { op: 'delete-resource', resource: 'share' },
  ];
  expect((await api.post(`${cluster}/changes`, { changes })).status).toBe(200);
  expect(await viewerSees(api, cluster)).toEqual([]);

  const before = secretsIn(await exportOf(api, cluster));
  expect(before).toEqual(expect.arrayContaining(['SEK-typed', 'SEK-typed-attribute', 'SEK-cifs']));
  const { client: operator } = await issueToken(api, 'operator');
  expect((await operator.put(`${cluster}/files`, { files: await exportOf(operator, cluster) })).status).toBe(
    200,
  );
  expect(secretsIn(await exportOf(api, cluster))).toEqual(before);
});

test('what release 0.2.0 showed to viewers is hidden after an upgrade, and still exported', async () => {
  // The fixture is that release's backup of the same CIB, after an edit of n1 and one of fence.
  const backup = join(import.meta.dirname, 'fixtures/odd-secrets-0.2.0.jsonl.gz');
  const env = { BERTH_SECRET_KEY: 'the key of the stored-data fixtures only' };
  const storage = await storageForTest();
  expect(await runBerth(['restore', backup], { ...storage.env, ...env })).toMatchObject({ code: 0 });
  await (await berthForTest({ storage, env })).stop();

  const { api } = await berthForTest({ storage, env });
  expect(await viewerSees(api, '/clusters/odd')).toEqual([]);
  const neverStored = /SEK-(exitreason|comment-inner)/g;
  expect(secretsIn(await exportOf(api, '/clusters/odd'))).toEqual(secretsIn(XML.replace(neverStored, '')));
});

test('undoing what dropped hidden values brings back the rest, and says what is missing', async () => {
  const api = sharedBerth();
  const name = uniqueName();
  await api.post('/clusters', { name, files: { 'cib.xml': XML } });
  const changes = [
    { op: 'delete-resource', resource: 'fence' },
    { op: 'set-node', node: 'n1', settings: { attributes: { rack: 'a' } } },
    { op: 'set-resource', resource: 'tpl', settings: { parameters: { password: 'SEK-typed' } } },
  ];
  await api.post(`/clusters/${name}/changes`, { changes });
  const { steps, notes } = (await api.get(`/clusters/${name}/history/2/undo`)).body;
  expect(notes.join()).toMatch(/(?=.*passwd\b)(?=.*ipmi_password)(?=.*password of tpl)/);
  expect((await api.post(`/clusters/${name}/changes`, { steps })).status).toBe(200);
});
