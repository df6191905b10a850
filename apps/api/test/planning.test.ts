import { exportFiles } from '@berth/formats';
import { fail, location, proxmoxCluster, putRule, separate } from '@berth/testing';
import { range } from 'es-toolkit';
import { beforeAll, describe, expect, test } from 'vitest';
import { sharedBerth, uniqueName } from './support';

const api = sharedBerth();
const NDJSON = { accept: 'application/x-ndjson' };

async function create(sketch) {
  const name = uniqueName('planning');
  const { status } = await api.post('/clusters', { name, files: exportFiles(proxmoxCluster(sketch)).files });
  expect(status).toBe(201);
  return `/clusters/${name}`;
}

const BLOCKED = {
  on: { pve1: ['vm:100'], pve2: ['vm:101'], pve3: [] },
  rules: [location('home', ['vm:100'], { pve1: 0, pve2: 0 }), separate('apart', 'vm:100', 'vm:101')],
};
const WIDE = {
  on: Object.fromEntries(range(60).map((i) => [`pve${i}`, range(20).map((j) => `vm:${1000 + 20 * i + j}`)])),
};
const linesOf = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

async function gaugesOf(cluster) {
  const lines = (await api.get('//metrics')).body.matchAll(
    String.raw`berth_(\w+).cluster="${cluster.split('/')[2]}". (\d+)`,
  );
  return Object.fromEntries([...lines].map(([, gauge, value]) => [gauge, Number(value)]));
}

let blocked;
let wide;
beforeAll(async () => {
  [blocked, wide] = await Promise.all([create(BLOCKED), create(WIDE)]);
});

describe('resilience', () => {
  test('gives one scenario for each set of online nodes', async () => {
    expect((await api.get(`${blocked}/resilience?failures=1`)).body.scenarios).toMatchObject([
      { nodes: ['pve1'], quorate: true, stranded: ['vm:100'] },
      { nodes: ['pve2'], quorate: true, stranded: [] },
      { nodes: ['pve3'], quorate: true, stranded: [] },
    ]);
    const pairs = await api.get(`${blocked}/resilience?failures=2`);
    expect(pairs.body.scenarios.map(({ quorate }) => quorate)).toEqual([false, false, false]);
  });

  test('turns green with a suggested fix: first on a draft, then once it is written', async () => {
    const cluster = await create(BLOCKED);
    expect((await api.get(`${cluster}/resilience/verdict`)).body.grade).toBe('strands');
    expect(await gaugesOf(cluster)).toMatchObject({ survives_any_failure: 0, failures_not_survived: 1 });

    const [{ steps }] = (await api.post(`${cluster}/resilience/safeguards`, { nodes: ['pve1'] })).body.items;
    expect((await api.post(`${cluster}/resilience`, { steps })).body.verdict.grade).toBe('survives');
    expect((await api.post(`${cluster}/resilience/impact`, { steps })).body.effect).toBe('better');
    expect((await api.post(`${cluster}/changes`, { steps })).status).toBe(200);
    expect((await api.get(`${cluster}/resilience/verdict`)).body.grade).toBe('survives');
    expect(await gaugesOf(cluster)).toMatchObject({ survives_any_failure: 1, failures_not_survived: 0 });
  });

  test('the metrics do not pass a cluster whose guests were not checked', async () => {
    const cluster = await create({ on: { pve1: ['vm:100'], pve2: [], pve3: [] } });
    await api.patch(`${cluster}/options`, { 'guests-run-anywhere': false });
    expect((await api.get(`${cluster}/resilience/verdict`)).body).toMatchObject({
      grade: 'not-checked',
      passes: false,
    });
    expect(await gaugesOf(cluster)).toMatchObject({ survives_any_failure: 0 });
    expect((await gaugesOf(cluster)).failures_not_survived).toBeGreaterThan(0);
  });

  test('says when a draft makes the cluster less resilient', async () => {
    const steps = [{ changes: [putRule(location('pin', ['vm:101'], { pve2: 0 }, { strict: true }))] }];
    const { body } = await api.post(`${blocked}/resilience/impact`, { steps });
    expect(body).toMatchObject({ effect: 'worse', worse: [{ nodes: ['pve2'], newlyStranded: ['vm:101'] }] });
  });

  test.each([
    ['resilience?failures=0', 400],
    ['resilience?failures=many', 400],
    ['resilience?warningLevel=101', 400],
    ['resilience?failures=5', 422],
  ])('refuses %s', async (route, status) => {
    expect((await api.get(`${wide}/${route}`)).status).toBe(status);
  });
});

describe('plans', () => {
  test('a rescue holds when it is previewed after its event', async () => {
    const changes = [fail('pve1')];
    const { body } = await api.post(`${blocked}/rescue`, { changes });
    expect(body).toMatchObject({
      outcome: 'moves',
      steps: [{ changes: [{ op: 'move-resource', resource: 'vm:101' }] }],
    });
    const replay = await api.post(`${blocked}/preview`, { steps: [{ changes }, ...body.steps] });
    expect(replay.body.steps.at(-1).troubles).toEqual([]);
    expect((await api.post(`${blocked}/rescue`, { steps: [{ changes }], changes: [] })).body.steps).toEqual(
      body.steps,
    );
  });

  test('a question about something unknown is refused as a preview would be', async () => {
    expect(await api.post(`${blocked}/rescue`, { changes: [fail('pve9')] })).toMatchObject({
      status: 422,
      body: { code: 'unknown-node' },
    });
    expect((await api.post('/clusters/no-such-cluster/advice', {})).status).toBe(404);
  });

  test('maintenance, advice and recipes answer', async () => {
    expect((await api.post(`${blocked}/maintenance`, { node: 'pve1' })).body.staying).toMatchObject([
      { resource: 'vm:100' },
    ]);
    expect((await api.get(`${blocked}/advice`)).body.findings).toMatchObject([
      { code: 'blocks-maintenance' },
    ]);
    const recipe = { recipe: 'keep-apart', id: 'tiers', first: ['vm:1000'], second: ['vm:1001', 'vm:1002'] };
    expect((await api.post(`${wide}/recipes`, { recipe })).body.steps[0].changes).toHaveLength(2);
  });

  test('the runbook comes as Markdown', async () => {
    const { headers, body } = await api.get(`${blocked}/rolling-update/runbook`);
    expect(headers.get('content-type')).toContain('text/markdown');
    expect(body).toContain(blocked.split('/')[2]);
    expect(body).toMatch(/revision 1/i);
    const undated = (text) => text.replace(/\d{4}-\d\d-\d\d[ T][\d:.]+/g, '');
    expect(undated(body)).toBe(undated((await api.post(`${blocked}/rolling-update`, {})).body.runbook));
  });
});

describe('long work', () => {
  test('ends at its time limit with what it has, and says so', async () => {
    const { verdict, scenarios } = (await api.get(`${wide}/resilience?failures=3&timeLimit=0.2`)).body;
    expect(verdict).toMatchObject({ complete: false, total: 34_220 });
    expect(scenarios.length).toBeLessThan(verdict.total);
  });

  test('answers in lines on request, with a result or a problem last', async () => {
    const answered = await api.post(`${blocked}/advice`, {}, NDJSON);
    expect(linesOf(answered.body).at(-1)).toEqual({ result: (await api.get(`${blocked}/advice`)).body });
    const refused = await api.post(`${blocked}/maintenance`, { node: 'pve9' }, NDJSON);
    expect(linesOf(refused.body)).toMatchObject([{ problem: { status: 422, code: 'unknown-node' } }]);
  });

  test('shows progress, and lets other requests by', async () => {
    const controller = new AbortController();
    const response = await fetch(`${api.url}/api/v1${wide}/resilience?failures=3&timeLimit=300`, {
      headers: { ...api.headers, ...NDJSON },
      signal: controller.signal,
    });
    const { value } = await response.body.pipeThrough(new TextDecoderStream()).getReader().read();
    expect(linesOf(value)[0]).toMatchObject({ progress: { stage: 'Trying failures', total: 34_220 } });
    expect((await api.post(`${blocked}/rescue`, { changes: [] })).body.outcome).toBe('not-needed');
    controller.abort();
  });
});

describe('node pools', () => {
  const workers = {
    name: 'workers',
    nodes: ['pve1', 'pve3'],
    minPerZone: 1,
    maxPerZone: 5,
    standby: '40%',
    leftFree: { cpu: '500m', memory: '1Gi' },
  };

  test('are added, read, replaced and deleted, and give their standby', async () => {
    const cluster = await create(BLOCKED);
    const pools = `${cluster}/node-pools`;
    const added = await api.post(pools, workers);
    expect(added).toMatchObject({ status: 201, body: workers });
    expect((await api.get(pools)).body.items).toEqual([added.body]);
    await api.put(`${cluster}/standby/settings`, {
      reserve: { cpu: '300m', memory: '512Mi' },
      zones: ['a', 'b'],
    });
    expect((await api.get(`${cluster}/standby`)).body.items).toMatchObject([
      { name: 'workers', standby: 4, actual: 1, reserveCPU: '15200m', reserveMemory: '64000Mi', taints: [] },
    ]);
    expect(
      (await api.post(`${cluster}/standby`, { steps: [{ changes: [fail('pve3')] }] })).body.items[0].actual,
    ).toBe(0);
    expect((await api.post(`${pools}/workers/growth`, {})).body).toMatchObject({
      outcome: 'useless',
      rules: ['home'],
    });

    await api.put(`${pools}/workers`, { ...workers, standby: 3 });
    expect((await api.get(`${pools}/workers`)).body.standby).toBe(3);
    expect((await api.delete(`${pools}/workers`)).status).toBe(204);
    expect((await api.get(`${pools}/workers`)).status).toBe(404);
    expect((await api.get(`${cluster}/history?limit=4`)).body.items).toMatchObject(
      [
        'Deleted the node pool workers.',
        'Changed the node pool workers.',
        'Changed the standby settings.',
        'Added the node pool workers.',
      ].map((summary) => ({ actor: 'admin', summary })),
    );
    expect((await api.get(`${cluster}/history/2/undo`)).body).toMatchObject({
      steps: [],
      notes: [expect.stringContaining('by hand')],
    });
  });

  test('are refused with the cause, and nothing is stored', async () => {
    const cluster = await create(BLOCKED);
    const pools = `${cluster}/node-pools`;
    await api.post(pools, workers);
    const refusals = await Promise.all([
      api.post(pools, workers),
      api.post(pools, { ...workers, name: 'other' }),
      api.post(pools, { name: 'other', nodes: ['pve9'] }),
      api.post(pools, { name: 'other', leftFree: { memory: '1GB' } }),
      api.put(`${pools}/other`, { name: 'other' }),
      api.put(`${pools}/workers`, { name: 'other' }),
      api.put(`${cluster}/standby/settings`, { reserve: { cpu: 'lots' } }),
    ]);
    expect(refusals.map(({ status, body }) => `${status} ${body.code}`)).toEqual([
      '409 pool-exists',
      '409 node-in-two-pools',
      '422 unknown-node',
      '422 malformed-quantity',
      '404 unknown-pool',
      '422 name-mismatch',
      '422 malformed-quantity',
    ]);
    expect((await api.get(pools)).body.items).toMatchObject([workers]);
  });

  test('keep their nodes when a manifest replaces them', async () => {
    const pools = `${await create(BLOCKED)}/node-pools`;
    await api.post(pools, workers);
    const manifest = 'kind: NodeGroup\nmetadata: { name: workers }\nspec: { nodeType: Static }\n';
    expect((await api.post(`${pools}/import`, { manifest })).status).toBe(200);
    expect((await api.get(pools)).body.items).toMatchObject([
      { nodes: workers.nodes, elastic: false, standby: null },
    ]);
  });
});
