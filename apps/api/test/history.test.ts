import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { exampleFiles } from '../src/clusters/examples';
import { issueToken, sharedBerth, uniqueName } from './support';

const api = sharedBerth();

async function create(example = 'proxmox-9-rules') {
  const name = uniqueName();
  await api.post('/clusters', { name, example });
  const path = `/clusters/${name}`;
  const read = async (route: string) => (await api.get(path + route)).body;
  const apply = (...changes) => api.post(`${path}/changes`, { changes });
  return { name, path, read, apply };
}

const drain = { op: 'set-node-state', node: 'pve1', state: 'maintenance' };
const comment = (comment) => ({ op: 'set-resource', resource: 'vm:133', settings: { comment } });

test('a write records who, when, the changes, the moves and the diff', async () => {
  const { path, read } = await create();
  const { name, client } = await issueToken(api, 'operator');
  const start = new Date().toISOString();
  const { steps } = (await client.post(`${path}/changes`, { changes: [drain] })).body;

  const entry = await read('/history/2');
  expect(steps[0].moves).not.toEqual([]);
  expect(entry).toMatchObject({
    actor: `token:${name}`,
    kind: 'changes',
    steps: [{ changes: [drain] }],
    moves: steps[0].moves,
    counts: { changes: 1, moves: steps[0].moves.length },
    diff: { nodes: [{ before: { state: 'online' }, after: { state: 'maintenance' } }] },
  });
  expect(entry.at >= start).toBe(true);
});

test('the list is paged and filtered, and has no dry run or refused write', async () => {
  const { path, read, apply } = await create();
  await api.post(`${path}/changes?dryRun=true`, { changes: [drain] });
  await apply(drain, { op: 'delete-rule', id: 'none' });
  for (const text of ['a', 'b', 'c']) await apply(comment(text));

  const revisions = async (query) => (await read(`/history?${query}`)).items.map(({ revision }) => revision);
  expect(await revisions('actor=admin')).toEqual([4, 3, 2, 1]);
  expect(await revisions('limit=2&before=4')).toEqual([3, 2]);
  expect(await revisions('actor=nobody')).toEqual([]);
  expect(await read('/history/5')).toMatchObject({ status: 404, code: 'unknown-revision' });
  expect(await read('/history/1/undo')).toMatchObject({ status: 422, code: 'cannot-undo' });
});

test('an undo is a draft, whose preview is what applying it does', async () => {
  const { path, read, apply } = await create();
  const before = await read('/state');
  await apply(drain);
  const { revision, steps, preview, conflicts } = await read('/history/2/undo');
  expect([revision, conflicts, (await read('')).revision]).toEqual([2, [], 2]);

  expect((await api.post(`${path}/changes`, { steps, revision })).body.steps).toEqual(preview);
  expect((await read('/state')).cluster.nodes).toEqual(before.cluster.nodes);
  expect((await read('/history/2/undo')).steps).toEqual([]);
});

test('a conflict names the later revisions that touch the same item', async () => {
  const { read, apply } = await create();
  await apply(comment('first'));
  await apply({ op: 'delete-rule', id: 'dns-apart' });
  await apply(comment('second'));
  expect((await read('/history/2/undo')).conflicts).toMatchObject([{ key: 'vm:133', revisions: [4] }]);
});

test.each([
  ['proxmox-9-rules', 'pve1'],
  ['pacemaker-database', 'db3'],
])('an import of %s records what it finds on another node', async (example, node) => {
  const { path, read, apply } = await create(example);
  await apply({ ...drain, node });
  const { moves } = await read('/history/2');
  await api.put(`${path}/files`, { files: await exampleFiles(example) });
  const back = moves.map(({ resource, from, to }) =>
    expect.objectContaining({ resource, from: to, to: from, action: 'observed' }),
  );
  expect(back).not.toEqual([]);
  expect((await read('/history/3')).moves).toEqual(expect.arrayContaining(back));
});

test('an import can be undone', async () => {
  const { path, read } = await create();
  const { items: rules } = await read('/rules');
  await api.put(`${path}/files`, { files: { ...(await exampleFiles('proxmox-9-rules')), 'rules.cfg': '' } });
  expect((await read('/history')).items[0]).toMatchObject({
    kind: 'import',
    counts: { edits: rules.length },
  });
  await api.post(`${path}/changes`, { steps: (await read('/history/2/undo')).steps });
  expect((await read('/rules')).items).toEqual(rules);
});

test("no entry and no undo holds an agent's parameters", async () => {
  const { read, apply } = await create('pacemaker-database');
  await apply({
    op: 'set-resource',
    resource: 'fence',
    settings: { parameters: { password: 'changed-one' } },
  });
  await apply({ op: 'delete-resource', resource: 'fence' });
  const routes = ['', '/1', '/2', '/3', '/2/undo', '/3/undo'];
  const text = JSON.stringify(await Promise.all(routes.map((route) => read(`/history${route}`))));
  expect(text).toContain('"password":"********"');
  expect(text).not.toMatch(/changed-one|example-only/);
});

test("the gauges follow a cluster's health, and go with it", async () => {
  const { name, path, apply } = await create();
  const gauges = async () => {
    const lines = (await api.get('//metrics')).body.matchAll(
      String.raw`berth_(\w+).cluster="${name}". (\d+)`,
    );
    return Object.fromEntries([...lines].map(([, gauge, value]) => [gauge, Number(value)]));
  };
  expect(await gauges()).toMatchObject({ dropped_rules: 0, troubled_resources: 0, quorate: 1 });
  await apply(...['pve1', 'pve2'].map((node) => ({ op: 'set-node-state', node, state: 'offline' })));
  expect((await gauges()).troubled_resources).toBeGreaterThan(0);
  await apply({ op: 'set-node-state', node: 'pve3', state: 'offline' });
  expect((await gauges()).quorate).toBe(0);

  const clash = '\nresource-affinity: clash\n\taffinity positive\n\tresources ct:102,ct:103\n';
  const files = await exampleFiles('proxmox-9-rules');
  await api.put(`${path}/files`, { files: { ...files, 'rules.cfg': files['rules.cfg'] + clash } });
  expect((await gauges()).dropped_rules).toBe(2);
  await api.delete(path);
  expect(await gauges()).toEqual({});
});

test('undoing a re-import says which guests it leaves where the import found them', async () => {
  const { path, read, apply } = await create();
  await apply({ op: 'set-node-state', node: 'pve2', state: 'offline' });
  await apply({ op: 'set-node-state', node: 'pve2', state: 'online' });
  const before = await read('/placement');
  const { revision } = (await api.put(`${path}/files`, { files: await exampleFiles('proxmox-9-rules') }))
    .body;

  const { steps, notes } = await read(`/history/${revision}/undo`);
  if (steps.length > 0) await api.post(`${path}/changes`, { steps });
  const after = await read('/placement');
  const left = Object.keys(before).filter((id) => before[id].nodes[0] !== after[id].nodes[0]);
  expect(left).not.toEqual([]);
  expect(notes).toContainEqual(expect.stringMatching(`not places: ${left.length} of .*${left[0]}`));
});

test('a write with an id can be found by it, and is applied once however often it is sent', async () => {
  const { path, read } = await create();
  const [id, changes] = [randomUUID(), [comment('once')]];
  expect((await read(`/history?write=${id}`)).items).toEqual([]);

  const answers = await Promise.all([1, 2, 3].map(() => api.post(`${path}/changes`, { id, changes })));
  answers.push(await api.post(`${path}/changes`, { id, changes, revision: 1 }));
  expect(answers.map(({ body }) => `${body.code ?? 'applied'} ${body.revision}`).sort()).toEqual([
    ...Array(3).fill('already-applied 2'),
    'applied 2',
  ]);
  expect((await read(`/history?write=${id}`)).items).toMatchObject([{ revision: 2 }]);
  expect((await read('')).revision).toBe(2);
});

test("a write's comment is shown, and found by any part of it", async () => {
  const { path, read, apply } = await create();
  await api.post(`${path}/changes`, { changes: [drain], comment: 'CHG-42: 100% planned' });
  await apply(comment('CHG-42'));
  expect(await read('/history/2')).toMatchObject({ comment: 'CHG-42: 100% planned' });
  const found = async (q) =>
    (await read(`/history?q=${encodeURIComponent(q)}`)).items.map(({ revision }) => revision);
  expect(await Promise.all(['chg-42', '%', 'c_g', 'ADMIN'].map(found))).toEqual([[2], [2], [], [3, 2, 1]]);
});
