import { fail, location, separate, together } from '@berth/testing';
import { describe, expect, test } from 'vitest';
import { proxmox9 } from '../../../libs/proxmox/test/stand-in';
import { useConnections } from './connection-support';
import { createLab, WITH_GROUPS } from './proxmox-api-support';
import { ADMIN_TOKEN, sharedBerth, uniqueName } from './support';

const api = sharedBerth();
const { connect } = useConnections(() => api);

/** Sends a line such as `PUT /cluster/options`, with a form as a string or JSON as an object. */
function wire(authorization?: string) {
  return async (line: string, params?: string | object) => {
    const [method, path] = line.split(' ');
    const type = typeof params === 'string' ? 'application/x-www-form-urlencoded' : 'application/json';
    const response = await fetch(`${api.url}/api2/json${path}`, {
      method,
      headers: { ...(authorization && { authorization }), ...(params && { 'content-type': type }) },
      body: typeof params === 'string' ? params : JSON.stringify(params),
    });
    expect(response.headers.get('content-type')).toBe('application/json;charset=UTF-8');
    return {
      status: `${response.status} ${response.statusText}`,
      ...((await response.json()) as object),
    } as Record<string, never>;
  };
}

const tokenFor = (cluster: string, user = 'admin', secret = ADMIN_TOKEN) =>
  `PVEAPIToken=${user}@berth!${cluster}=${secret}`;
async function lab(sketch = {}) {
  const name = await createLab(api, sketch);
  return Object.assign(wire(tokenFor(name)), { cluster: name });
}

const rules = [location('home', ['vm:100'], { pve1: 0, pve3: 0 }), separate('apart', 'vm:100', 'vm:101')];
const RULES = '/cluster/ha/rules';
const RESOURCES = '/cluster/ha/resources';

test("errors have Proxmox's status and words, and change nothing", async () => {
  const send = await lab({ rules });
  const rule = 'type=node-affinity&nodes=pve1&resources=vm:102';
  for (const [line, params, status] of [
    [`GET ${RULES}/nope`, undefined, "500 no such ha rule 'nope'"],
    [`GET ${RESOURCES}/a:b%E2%82%AC`, undefined, "500 no such resource 'a:b?'"],
    [`GET ${RULES}/a%0D%0Ab`, undefined, '400 Parameter verification failed.'],
    [`GET ${RULES}/a%00`, undefined, '400 Parameter verification failed.'],
    [`GET ${RESOURCES}/vm%3A999`, undefined, "500 no such resource 'vm:999'"],
    [`PUT ${RULES}/nope`, rule, "500 update HA rules failed: HA rule 'nope' does not exist"],
    [`POST ${RULES}`, `rule=home&${rule}`, "500 create ha rule failed: HA rule 'home' already defined"],
    [`POST ${RULES}`, `rule=more&${rule},vm:100`, "500 create ha rule failed: 400 Rule 'more' is invalid."],
    [
      `POST ${RULES}`,
      `rule=more&${rule},vm:300`,
      '500 create ha rule failed: cannot use unmanaged resource(s) vm:300.',
    ],
    [
      `POST ${RULES}`,
      `rule=more&${rule}&nodes=pve9`,
      '500 create ha rule failed: cannot use non-existent node(s) pve9.',
    ],
    [
      `PUT ${RULES}/home`,
      `${rule}&digest=${'0'.repeat(40)}`,
      expect.stringContaining('detected modified configuration'),
    ],
    [
      `PUT ${RULES}/home`,
      'type=node-affinity&delete=nodes',
      expect.stringMatching(/^500 .*unable to delete/),
    ],
    [`POST ${RESOURCES}`, 'sid=100', "500 create resource failed: resource ID 'vm:100' already defined"],
    [`POST ${RESOURCES}`, 'sid=vm:999', "500 resource 'vm:999' does not exist in cluster"],
    [`POST ${RESOURCES}`, 'sid=ct:300', "500 resource 'ct:300' - guest with ID 300 is not a container"],
    [`GET ${RESOURCES}/999`, undefined, '500 unable to detect SID from VMID - VM/CT 999 does not exist'],
    [
      `PUT ${RULES}/home`,
      'type=node-affinity&comment=a%0Ab',
      '500 update HA rules failed: property contains a line feed',
    ],
    [
      `PUT ${RULES}/home`,
      'type=node-affinity&strict=1&delete=strict',
      expect.stringContaining('at the same time!'),
    ],
    [
      `DELETE ${RESOURCES}/vm:300`,
      undefined,
      expect.stringContaining("cannot delete service 'vm:300', not HA managed!"),
    ],
    [`POST ${RESOURCES}/vm:300/migrate`, 'node=pve1', "500 resource 'vm:300' is not HA managed"],
    ['GET /cluster/ha/groups', undefined, '500 cannot index groups: ha groups have been migrated to rules'],
    ['GET /cluster/firewall', undefined, "501 Method 'GET /cluster/firewall' not implemented"],
    [`PATCH ${RULES}/home`, rule, `501 Method 'PATCH ${RULES}/home' not implemented`],
  ]) {
    expect(await send(line, params), line).toEqual(
      expect.objectContaining({ status, data: null, message: expect.stringMatching(/\n$/) }),
    );
  }
  expect((await api.get(`/clusters/${send.cluster}`)).body.revision).toBe(1);
});

test('a bad parameter is named', async () => {
  const send = await lab({ rules });
  for (const [line, params, key] of [
    [`POST ${RULES}`, 'rule=more&type=node-affinity&resources=vm:102', 'nodes'],
    [`POST ${RULES}`, 'rule=1&type=node-affinity&resources=vm:102&nodes=pve1', 'rule'],
    [`POST ${RULES}`, 'rule=more&type=location&resources=vm:102&nodes=pve1', 'type'],
    [`POST ${RESOURCES}`, 'sid=300&digest=0', 'digest'],
    [`PUT ${RULES}/home`, 'strict=1', 'type'],
    [`PUT ${RULES}/home`, 'type=node-affinity&strict=true', 'strict'],
    [`PUT ${RULES}/home`, 'type=node-affinity&rule=apart', 'rule'],
    [`PUT ${RULES}/apart`, 'type=resource-affinity&nodes=pve1', 'nodes'],
    [`PUT ${RESOURCES}/vm:100`, 'failback=', 'failback'],
    [`PUT ${RESOURCES}/vm:100`, { state: { nested: 1 } }, 'state'],
    [`PUT ${RESOURCES}/vm:100`, 'constructor=1', 'constructor'],
    ['PUT /cluster/options', 'crs=ha%3Dbest', 'crs'],
    ['PUT /cluster/options', 'crs=ha=static', 'crs'],
    ['GET /version?verbose=1', undefined, 'verbose'],
  ] as [string, string, string][]) {
    const { status, errors } = await send(line, params);
    expect([status, Object.keys(errors ?? {})], line).toEqual(['400 Parameter verification failed.', [key]]);
  }
});

describe('the token', () => {
  test('must be right in every part', async () => {
    const { cluster } = await lab();
    expect((await wire()('GET /version')).status).toBe('401 No ticket');
    for (const token of [
      tokenFor(cluster, 'admin', 'wrong'),
      tokenFor(cluster, 'root'),
      tokenFor('nope'),
      `Bearer ${ADMIN_TOKEN}`,
    ]) {
      expect((await wire(token)('GET /version')).status).toBe('401 Authentication failed!');
    }
    expect((await wire(tokenFor(cluster).replace('=', ' '))('GET //version/?_dc=1')).status).toBe('200 OK');
  });

  test('of a viewer only reads', async () => {
    const name = uniqueName('viewer');
    const { secret } = (await api.post('/tokens', { name, role: 'viewer' })).body;
    const send = wire(tokenFor((await lab({ rules })).cluster, name, secret));
    expect((await send(`DELETE ${RULES}/home`)).status).toBe('403 Permission check failed (/, Sys.Console)');
    expect((await send(`GET ${RULES}/`)).data).toHaveLength(2);
  });

  test('does not reach a live cluster', async () => {
    const { name, node } = await connect(proxmox9(), { writable: true });
    expect((await wire(tokenFor(name))(`DELETE ${RULES}/db-home`)).status).toMatch(/^403 /);
    expect(node.writes).toEqual([]);
  });
});

describe('as Terraform needs it', () => {
  test('values come back as they were written, defaults included, until someone else edits them', async () => {
    const send = await lab();
    await send(`POST ${RESOURCES}/`, 'sid=vm:300&type=vm&state=enabled&max_restart=1');
    const { data: resource } = await send(`GET ${RESOURCES}/vm:300`);
    expect(resource).toEqual({
      sid: 'vm:300',
      type: 'vm',
      state: 'enabled',
      max_restart: 1,
      digest: expect.any(String),
    });
    await api.patch(`/clusters/${send.cluster}/resources/vm:300`, { maxRestart: 4 });
    expect((await send(`GET ${RESOURCES}/vm:300`)).data).toMatchObject({ state: 'started', max_restart: 4 });

    await send(`POST ${RULES}/`, {
      rule: 'web',
      type: 'node-affinity',
      nodes: 'pve2:1,pve1:0',
      resources: ['vm:102'],
      strict: false,
      disable: true,
    });
    await send(`PUT ${RULES}/web`, 'type=node-affinity&disable=0&comment=web');
    expect((await send(`GET ${RULES}/web`)).data).toMatchObject({ disable: 1, comment: 'web' });
    await send(`PUT ${RULES}/web`, 'type=node-affinity&disable=0&delete=disable&comment=');
    expect((await send(`GET ${RULES}/web`)).data).toEqual({
      rule: 'web',
      type: 'node-affinity',
      nodes: 'pve1,pve2:1',
      resources: 'vm:102',
      strict: 0,
      order: 1,
      digest: expect.any(String),
    });
  });

  test('parallel writes all land, and of parallel edits with one digest only one', async () => {
    const send = await lab();
    const sids = ['vm:100', 'vm:101', 'vm:102', 'ct:200'];
    const create = (sid, i) =>
      send(`POST ${RULES}`, `rule=rule${i}&type=node-affinity&nodes=pve1&resources=${sid}`);
    expect((await Promise.all(sids.map(create))).map(({ status }) => status)).toEqual(
      sids.map(() => '200 OK'),
    );

    const { digest } = (await send(`GET ${RULES}/rule0`)).data!;
    const edits = await Promise.all(
      sids.map((_, i) => send(`PUT ${RULES}/rule${i}`, { type: 'node-affinity', strict: 1, digest })),
    );
    expect(edits.filter(({ status }) => status === '200 OK')).toHaveLength(1);
  });

  test('crs is written as one string and read as an object', async () => {
    const send = await lab();
    expect((await send('GET /cluster/options')).data).toEqual({});
    await send('PUT /cluster/options', {
      crs: 'ha=static,ha-rebalance-on-start=1',
      ha: 'shutdown_policy=migrate',
    });
    await send('PUT /cluster/options', { crs: 'ha=basic' });
    expect((await send('GET /cluster/options')).data).toEqual({
      crs: { ha: 'basic' },
      ha: { shutdown_policy: 'migrate' },
    });
    expect((await api.get(`/clusters/${send.cluster}/options`)).body).toMatchObject({
      scheduler: 'basic',
      'rebalance-on-start': false,
    });
    await send('PUT /cluster/options', 'delete=crs,ha');
    expect((await send('GET /cluster/options')).data).toEqual({});
  });
});

test('a move names what blocks it or moves along, with 200 either way', async () => {
  const send = await lab({
    rules: [separate('apart', 'vm:100', 'vm:101'), together('pair', 'vm:100', 'vm:102')],
  });
  expect((await send(`POST ${RESOURCES}/100/migrate`, 'node=pve2')).data).toMatchObject({
    'blocking-resources': [{ sid: 'vm:101', cause: 'resource-affinity' }],
  });
  expect((await send(`POST ${RESOURCES}/100/migrate`, 'node=pve3')).data).toEqual({
    sid: 'vm:100',
    'requested-node': 'pve3',
    'comigrated-resources': ['vm:102'],
  });
  const { moves } = (await api.get(`/clusters/${send.cluster}/history/2`)).body;
  expect(moves).toMatchObject([
    { resource: 'vm:100', to: 'pve3' },
    { resource: 'vm:102', to: 'pve3' },
  ]);
});

test('a deleted resource leaves its rules, unless purge is off', async () => {
  const send = await lab({ rules });
  await send(`DELETE ${RESOURCES}/vm:101?purge=0`);
  expect((await send(`GET ${RULES}?resource=vm:101`)).data).toMatchObject([{ rule: 'apart' }]);
  expect((await send(`DELETE ${RESOURCES}/vm:100`)).status).toBe('200 OK');
  expect((await send(`GET ${RULES}`)).data).toMatchObject([
    { rule: 'apart', resources: 'vm:101', errors: { resources: [expect.any(String)] } },
  ]);
});

test('a resource in error takes nothing until it is disabled', async () => {
  const send = await lab({
    resources: { 'vm:100': { node: 'pve1', status: { phase: 'error', confirmed: false } } },
  });
  const refusal = "500 service 'vm:100' in error state, must be disabled and fixed first";
  expect((await send(`PUT ${RESOURCES}/vm:100`, 'state=stopped')).status).toBe(refusal);
  expect((await send(`POST ${RESOURCES}/vm:100/migrate`, 'node=pve2')).status).toBe(refusal);
  expect((await send(`PUT ${RESOURCES}/vm:100`, 'state=disabled')).status).toBe('200 OK');
});

test('the status tells of disarming', async () => {
  const send = await lab();
  await api.post(`/clusters/${send.cluster}/changes`, {
    changes: [{ op: 'set-options', options: { disarm: 'freeze' } }],
  });
  expect((await send('GET /cluster/ha/status/current')).data).toContainEqual(
    expect.objectContaining({ type: 'fencing', 'armed-state': 'disarmed', resource_mode: 'freeze' }),
  );
  expect((await send('GET /cluster/ha/status/manager_status')).data).toMatchObject({
    lrm_status: { pve1: { mode: 'disarm' } },
  });
});

test('groups show as rules, and keep rules from being written', async () => {
  const send = await lab(WITH_GROUPS);
  expect((await send(`GET ${RULES}?type=node-affinity`)).data).toMatchObject([
    { rule: 'ha-group-db', resources: 'vm:100' },
  ]);
  const { status } = await send(`POST ${RULES}`, 'rule=web&type=node-affinity&nodes=pve1&resources=vm:102');
  expect(status).toBe('500 cannot create ha rule: ha groups have not been migrated yet');
});

test('a dropped rule has errors, and nothing is written without quorum', async () => {
  const send = await lab({ rules: [...rules, together('pair', 'vm:100', 'vm:101')] });
  expect((await send(`GET ${RULES}/pair`)).data).toMatchObject({
    errors: { resources: [expect.any(String)] },
  });
  await api.post(`/clusters/${send.cluster}/changes`, { changes: [fail('pve2'), fail('pve3')] });
  expect((await send('GET /cluster/status')).data).toMatchObject([
    { quorate: 0 },
    { online: 1 },
    { online: 0 },
    { online: 0 },
  ]);
  expect((await send(`DELETE ${RULES}/pair`)).status).toMatch(/^500 .*no quorum/);
});
