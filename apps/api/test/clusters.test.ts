import { fail, location, separate } from '@berth/testing';
import { describe, expect, test } from 'vitest';
import { sharedBerth, uniqueName } from './support';

const api = sharedBerth();

async function open(source) {
  const name = uniqueName();
  expect((await api.post('/clusters', { name, ...source })).status).toBe(201);
  return `/clusters/${name}`;
}

/** Three nodes, built by hand, with vm:100 and vm:101 on pve1 and vm:102 on pve2. */
async function byHand() {
  const at = await open({ manager: 'proxmox' });
  for (const name of ['pve1', 'pve2', 'pve3'])
    expect((await api.post(`${at}/nodes`, { name })).status).toBe(201);
  for (const [id, node] of [
    ['vm:100', 'pve1'],
    ['vm:101', 'pve1'],
    ['vm:102', 'pve2'],
  ]) {
    expect((await api.post(`${at}/resources`, { id, node, tags: [node] })).status).toBe(201);
  }
  return at;
}

const ids = async (path) => (await api.get(path)).body.items.map(({ id, name }) => id ?? name);
const problem = (status, code) => ({ status, body: { status, code } });

describe('clusters', () => {
  test('a name is taken once, and free again after a delete', async () => {
    const name = uniqueName();
    const create = (query = '') => api.post(`/clusters${query}`, { name, example: 'proxmox-9-rules' });
    expect(await create('?dryRun=true')).toMatchObject({ status: 200, body: { counts: { nodes: 5 } } });
    expect(await create()).toMatchObject({
      status: 201,
      body: { name, manager: 'proxmox', revision: 1, findings: [] },
    });
    expect(await create()).toMatchObject(problem(409, 'cluster-exists'));
    expect(await ids(`/clusters?q=${name}`)).toEqual([name]);
    expect((await api.delete(`/clusters/${name}?dryRun=true`)).status).toBe(200);
    expect((await api.delete(`/clusters/${name}`)).status).toBe(204);
    expect(await api.get(`/clusters/${name}/rules`)).toMatchObject(problem(404, 'unknown-cluster'));
    expect((await create()).status).toBe(201);
  });

  test('a broken file is refused by file and line, and nothing is stored', async () => {
    const name = uniqueName();
    const answer = await api.post('/clusters', { name, files: { 'nodes.json': '[\n{"type": "node",' } });
    expect(answer).toMatchObject(problem(422, 'unreadable-files'));
    expect(answer.body.findings[0]).toMatchObject({ file: 'nodes.json', line: expect.any(Number) });
    expect((await api.get(`/clusters/${name}`)).status).toBe(404);
  });

  test('an export imports to the same cluster, and importing again shows the difference first', async () => {
    const at = await open({ example: 'proxmox-9-rules' });
    const { files } = (await api.get(`${at}/export?release=9`)).body;
    await api.patch(`${at}/nodes/pve1`, { attributes: { rack: 'a' } });
    const [rule] = await ids(`${at}/rules`);
    await api.delete(`${at}/rules/${rule}`);

    const { diff } = (await api.put(`${at}/files?dryRun=true`, { files })).body;
    expect(diff).toMatchObject({ nodes: [], rules: [{ after: { id: rule } }] });
    expect(await ids(`${at}/rules`)).not.toContain(rule);
    expect((await api.put(`${at}/files`, { files })).body.revision).toBe(4);
    expect((await api.get(`${at}/export`)).body.files['rules.cfg']).toBe(files['rules.cfg']);
    expect((await api.get(`${at}/nodes/pve1`)).body.attributes).toEqual({ rack: 'a' });
  });
});

describe('writes', () => {
  test('a dry run and a preview store nothing, and say what the write then does', async () => {
    const at = await byHand();
    const rule = separate('apart', 'vm:100', 'vm:101');
    const previewed = await api.post(`${at}/preview`, { steps: [{ changes: [{ op: 'put-rule', rule }] }] });
    const dry = await api.post(`${at}/rules?dryRun=true`, rule);
    expect([dry.status, await ids(`${at}/rules`)]).toEqual([200, []]);
    const written = await api.post(`${at}/rules`, rule);
    expect(written).toMatchObject({
      status: 201,
      body: { revision: dry.body.revision + 1, steps: dry.body.steps },
    });
    expect(written.body.steps[0].moves[0]).toMatchObject({ resource: 'vm:100', from: 'pve1', to: 'pve3' });
    expect(previewed.body.steps[0].moves).toEqual(written.body.steps[0].moves);
    expect(await api.post(`${at}/rules`, rule)).toMatchObject(problem(409, 'rule-exists'));
  });

  test.each(['dryrun=true', 'dryRun=1', 'dryRun'])('?%s is an error, and not a write', async (query) => {
    const at = await open({ manager: 'proxmox' });
    expect((await api.post(`${at}/nodes?${query}`, { name: 'pve1' })).status).toBe(400);
    expect(await ids(`${at}/nodes`)).toEqual([]);
  });

  test('a stale ETag or revision is refused', async () => {
    const at = await byHand();
    const read = await api.get(`${at}/resources/vm:100`);
    const stop = (etag) => api.patch(`${at}/resources/vm:100`, { state: 'stopped' }, { 'if-match': etag });
    const first = await stop(read.headers.get('etag'));
    expect(first.status).toBe(200);
    expect(await stop(read.headers.get('etag'))).toMatchObject(problem(412, 'stale-etag'));
    expect((await stop(first.headers.get('etag'))).status).toBe(200);
    expect(await api.post(`${at}/changes`, { changes: [], revision: 1 })).toMatchObject(
      problem(409, 'stale-revision'),
    );
  });

  test('a conflict in the last step refuses them all, and names both rules', async () => {
    const at = await byHand();
    const rules = [location('home', ['vm:100'], { pve1: 2, pve2: 1 }), separate('apart', 'vm:100', 'vm:102')];
    const steps = rules.map((rule) => ({ changes: [{ op: 'put-rule', rule }] }));
    const previewed = (await api.post(`${at}/preview`, { steps })).body;
    const refused = await api.post(`${at}/changes`, { steps });
    expect(refused).toMatchObject(problem(422, 'rule-conflict'));
    expect(refused.body).toMatchObject({ detail: previewed.objection.message, steps: previewed.steps });
    expect(previewed.steps[1].droppedRules).toEqual(['apart', 'home']);
    expect(await ids(`${at}/rules`)).toEqual([]);
  });

  test('something unknown is a 422 in a change, and a 404 in a path', async () => {
    const at = await byHand();
    const changes = [fail('pve9')];
    expect(await api.post(`${at}/preview`, { steps: [{ changes }] })).toMatchObject(
      problem(422, 'unknown-node'),
    );
    expect(await api.post(`${at}/changes`, { changes })).toMatchObject(problem(422, 'unknown-node'));
    expect(await api.patch(`${at}/nodes/pve9`, { state: 'offline' })).toMatchObject(
      problem(404, 'unknown-node'),
    );
  });

  test('members added at the same moment all arrive', async () => {
    const at = await byHand();
    await api.post(`${at}/rules`, location('home', ['vm:100'], { pve1: 0, pve2: 0 }));
    await Promise.all(['vm:101', 'vm:102'].map((id) => api.put(`${at}/rules/home/members/${id}`)));
    expect((await api.get(`${at}/rules/home`)).body.resources.toSorted()).toEqual([
      'vm:100',
      'vm:101',
      'vm:102',
    ]);

    await api.delete(`${at}/rules/home/members/vm:100`);
    for (const id of ['vm:101', 'vm:102']) await api.delete(`${at}/resources/${id}`);
    expect(await ids(`${at}/rules`)).toEqual([]);
    expect(await ids(`${at}/guests`)).toEqual(['vm:101', 'vm:102']);
  });

  test('a rule is patched field by field', async () => {
    const at = await byHand();
    await api.put(`${at}/rules/home`, location('home', ['vm:100'], { pve1: 0 }, { comment: 'first' }));
    await api.patch(`${at}/rules/home`, { enabled: false, comment: null });
    expect((await api.get(`${at}/rules/home`)).body).toEqual(
      location('home', ['vm:100'], { pve1: 0 }, { enabled: false }),
    );
    expect((await api.patch(`${at}/rules/home`, { stricct: true })).status).toBe(400);
    expect(await api.patch(`${at}/rules/home`, { id: 'other' })).toMatchObject(problem(422, 'id-mismatch'));
  });

  test('an answer that would be too large to send is refused', async () => {
    const at = await open({ example: 'proxmox-9-rules' });
    const [steps, explain] = [Array(600).fill({ changes: [] }), Array(500).fill('vm:100')];
    expect(await api.post(`${at}/preview`, { steps, explain })).toMatchObject(
      problem(422, 'answer-too-large'),
    );
  });
});

describe('reads', () => {
  test('lists filter and page', async () => {
    const at = await byHand();
    await api.post(`${at}/rules`, separate('apart', 'vm:101', 'vm:102'));
    expect((await api.get(`${at}/resources?limit=1&offset=1`)).body).toMatchObject({
      total: 3,
      items: [{ id: 'vm:101' }],
    });
    expect(await ids(`${at}/resources?node=pve1&rule=apart`)).toEqual(['vm:101']);
    expect(await ids(`${at}/resources?tag=pve2&status=running`)).toEqual(['vm:102']);
    expect(await ids(`${at}/rules?resource=vm:100`)).toEqual([]);
    expect(await ids(`${at}/rules?state=holding&type=colocation`)).toEqual(['apart']);
    expect(await ids(`${at}/nodes?q=PVE3`)).toEqual(['pve3']);
  });

  test('scores come for one resource and as a paged matrix', async () => {
    const at = await byHand();
    const one = (await api.get(`${at}/resources/vm:102/scores`)).body;
    expect(one.verdicts.map(({ score }) => score)).toEqual([2, 1, 0]);
    expect((await api.get(`${at}/scores?offset=2`)).body).toEqual({ items: [one], total: 3 });
  });

  test('a blocked move is refused for the reason that the motion check gives', async () => {
    const at = await byHand();
    await api.post(`${at}/rules`, separate('apart', 'vm:100', 'vm:102'));
    const { items } = (await api.get(`${at}/resources/vm:100/motion`)).body;
    const refused = await api.post(`${at}/resources/vm:100/migrate`, { node: 'pve2' });
    expect(refused).toMatchObject(problem(422, 'move-refused'));
    expect(refused.body.steps[0].refusedMoves[0].blockers).toEqual(items[1].blockers);
    const moved = await api.post(`${at}/resources/vm:100/relocate`, { node: 'pve3' });
    expect(moved.body.steps[0].moves).toMatchObject([{ to: 'pve3', action: 'relocate' }]);
  });
});

test('legacy groups are edited while the flag is off, then migrated with nothing moving', async () => {
  const at = await open({ example: 'proxmox-8-groups' });
  const [resource] = await ids(`${at}/resources`);
  const group = { id: 'spare', nodes: { hv3: 1 } };
  expect(await api.post(`${at}/rules`, location('home', [resource], { hv1: 0 }))).toMatchObject(
    problem(422, 'location-rules-off'),
  );
  expect((await api.post(`${at}/groups`, group)).status).toBe(201);

  const plan = (await api.get(`${at}/groups-migration`)).body;
  expect(plan.moves).toEqual([]);
  expect(plan.groups.at(-1)).toMatchObject({ group, rule: null });
  expect(plan.failbacks.length).toBeGreaterThan(0);

  expect((await api.post(`${at}/groups-migration`)).body.steps[0].moves).toEqual([]);
  expect((await api.get(`${at}/rules`)).body.items).toEqual(plan.groups.flatMap(({ rule }) => rule ?? []));
  expect((await api.get(`${at}/options`)).body['use-location-rules']).toBe(true);
  expect(await api.post(`${at}/groups`, group)).toMatchObject(problem(422, 'location-rules-on'));
});
