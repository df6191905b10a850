import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { ADMIN_TOKEN, runBerth, sharedBerth, uniqueName } from './support';

const api = sharedBerth();
const folder = mkdtempSync(join(tmpdir(), 'berth-plan-'));
afterAll(() => rmSync(folder, { recursive: true }));

const berth = (args, env = {}) => runBerth(args, { BERTH_URL: api.url, BERTH_TOKEN: ADMIN_TOKEN, ...env });

function fileOf(text) {
  const path = join(folder, uniqueName());
  writeFileSync(path, text);
  return path;
}

const APART = 'resource-affinity: apart\n\taffinity negative\n\tresources vm:100,vm:101\n\n';
const home = (more = '') => `node-affinity: home\n\tnodes c\n\tresources vm:100\n${more}\n`;

async function open(name = uniqueName(), nodeOf101 = 'b') {
  const rows = [
    ...['a', 'b', 'c'].map((node) => ({ type: 'node', node, status: 'online' })),
    { type: 'qemu', vmid: 100, node: 'a', status: 'running' },
    { type: 'qemu', vmid: 101, node: nodeOf101, status: 'running' },
  ];
  const files = { rows: JSON.stringify(rows), config: `vm: 100\n\nvm: 101\n\n${APART}` };
  expect((await api.post('/clusters', { name, files })).status).toBe(201);
  return name;
}

const rulesOf = async (name) => (await api.get(`/clusters/${name}/rules`)).body.items.map(({ id }) => id);

test('a plan shows the difference, the moves and the effect on resilience, and is applied once', async () => {
  const [name, rules, plan] = [await open(), fileOf(home('\tstrict 1\n')), fileOf('')];
  const planned = await berth(['plan', name, rules, '--out', plan, '--strict']);
  expect(planned.code).toBe(1);
  expect(planned.stdout).toMatch(
    /\+ home \(location\).*strict: true.*vm:100 +a +c .*Resilience.*Without c: /s,
  );
  expect(planned.stdout).toContain('- apart (colocation)');
  expect(await rulesOf(name)).toEqual(['apart']);

  expect(await berth(['apply', '--plan', plan, '--comment', 'Pinned'])).toMatchObject({
    code: 0,
    stderr: '',
  });
  expect(await rulesOf(name)).toEqual(['home']);
  expect(JSON.stringify((await api.get(`/clusters/${name}/history`)).body)).toContain('Pinned');
  expect((await berth(['apply', '--plan', plan])).code).toBe(1);
  expect((await berth(['plan', name, rules])).stdout).toContain('has these rules already');
});

test('a plan is refused once the cluster has changed, or another has taken its name', async () => {
  const [name, plan] = [await open(), fileOf('')];
  await berth(['plan', name, fileOf(APART.replace('negative', 'positive')), '--out', plan]);
  const refused = { code: 1, stderr: expect.stringContaining('has changed since the plan') };
  await api.patch(`/clusters/${name}/nodes/a`, { attributes: { rack: '1' } });
  expect(await berth(['apply', '--plan', plan])).toMatchObject(refused);
  await api.delete(`/clusters/${name}`);
  await open(name, 'c');
  expect(await berth(['apply', '--plan', plan])).toMatchObject(refused);
});

test('a rules file is applied only when confirmed, read as written, and accepted by Berth', async () => {
  const name = await open();
  expect((await berth(['apply', name, fileOf(home())])).stderr).toContain('--yes');
  expect(await berth(['apply', name, fileOf(home('\tstrict yes\n')), '--yes'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(':4: error'),
  });
  const clash = APART + APART.replace('apart', 'pair').replace('negative', 'positive');
  expect(await berth(['apply', name, fileOf(clash), '--yes'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Berth would refuse this'),
  });
  expect(
    (await berth(['apply', name, fileOf(APART.replace('100,vm:101', '101,vm:100')), '--yes'])).stdout,
  ).toContain('already');
  expect(await rulesOf(name)).toEqual(['apart']);
  expect((await berth(['apply', name, fileOf(home()), '--yes'])).code).toBe(0);
  expect(await rulesOf(name)).toEqual(['home']);
});

test("a CIB's constraints are planned with a viewer's token, which cannot apply them", async () => {
  const name = uniqueName();
  await api.post('/clusters', { name, example: 'pacemaker-database' });
  const cib = readFileSync(new URL('../../../examples/pacemaker-database/cib.xml', import.meta.url), 'utf8');
  const viewer = { BERTH_TOKEN: (await api.post('/tokens', { name, role: 'viewer' })).body.secret };
  expect((await berth(['plan', name, fileOf(cib)], viewer)).stdout).toContain('already');

  const ban = '<constraints><rsc_location id="away" rsc="reports" node="db3" score="-INFINITY"/>';
  const plan = fileOf('');
  const { stdout } = await berth(
    ['plan', name, fileOf(cib.replace('<constraints>', ban)), '--out', plan],
    viewer,
  );
  expect(stdout).toContain('1 rule to change');
  expect((await berth(['apply', '--plan', plan], viewer)).code).toBe(2);
  expect((await berth(['apply', '--plan', plan])).code).toBe(0);
  expect(await rulesOf(name)).toContain('away');
});

test('a wrong token, cluster or plan is named, and a redirect is not followed', async () => {
  const paths = [];
  const server = createServer(({ url }, reply) =>
    reply.writeHead(302, { location: `/${paths.push(url)}` }).end(),
  );
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const errorOf = async (args, env?) => (await berth(args, env)).stderr;
  const plan = ['plan', 'missing', fileOf('')];
  expect(await errorOf(plan, { BERTH_TOKEN: '' })).toContain('Set BERTH_TOKEN');
  expect(await errorOf(plan)).toContain('missing');
  expect(await errorOf(['apply', '--plan', fileOf(home())])).toContain('is no plan');
  expect(await errorOf(plan, { BERTH_URL: `http://127.0.0.1:${server.address().port}` })).toContain(
    'status 302',
  );
  expect(paths).toHaveLength(1);
});
