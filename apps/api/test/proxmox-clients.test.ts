import { execFile, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import proxmoxApi from 'proxmox-api';
import { Agent, request } from 'undici';
import { describe, expect, onTestFinished, test } from 'vitest';
import { clusterAuthority, issueCertificate } from '../../../libs/proxmox/test/stand-in';
import { createLab, newLab, WITH_GROUPS } from './proxmox-api-support';
import { sharedBerth, startBerth, uniqueName } from './support';

describe('proxmox-api', () => {
  const api = sharedBerth();

  // Its types stop at Proxmox VE 8, but it sends any path.
  async function clientOf(sketch = {}) {
    const [cluster, name] = [await createLab(api, sketch), uniqueName('rehearsal')];
    const { secret } = (await api.post('/tokens', { name, role: 'operator' })).body;
    const port = Number(new URL(api.url).port);
    const client = proxmoxApi({
      schema: 'http',
      host: '127.0.0.1',
      port,
      tokenID: `${name}@berth!${cluster}`,
      tokenSecret: secret,
    });
    return { cluster, name, pve: client.cluster };
  }

  test('takes a resource through its life', async () => {
    const { pve, cluster, name } = await clientOf();
    const resource = pve.ha.resources.$('vm:300');
    await pve.ha.resources.$post({ sid: 'vm:300', state: 'started', comment: 'für später' });
    await resource.$put({ max_relocate: 2, delete: 'comment' });
    expect(await resource.$get()).toEqual({
      sid: 'vm:300',
      type: 'vm',
      state: 'started',
      max_relocate: 2,
      digest: expect.any(String),
    });

    await resource.migrate.$post({ node: 'pve3' });
    expect(await pve.resources.$get({ type: 'vm' })).toContainEqual(
      expect.objectContaining({ vmid: 300, node: 'pve3', hastate: 'started' }),
    );
    await resource.relocate.$post({ node: 'pve1' });
    expect(await pve.ha.status.manager_status.$get()).toMatchObject({
      manager_status: { service_status: { 'vm:300': { node: 'pve1' } } },
    });

    await resource.$delete();
    await expect(resource.$get()).rejects.toThrow("500 no such resource 'vm:300'");
    expect((await api.get(`/clusters/${cluster}/history`)).body.items[0].actor).toBe(`token:${name}`);
  });

  test('takes a rule through its life', async () => {
    const { pve, cluster } = await clientOf();
    const { rules } = pve.ha;
    await rules.$post({
      rule: 'apart',
      type: 'resource-affinity',
      affinity: 'negative',
      resources: ['vm:102', 'vm:100'],
    });
    const { placement } = (await api.get(`/clusters/${cluster}/state`)).body;
    expect(placement['vm:100'].nodes).not.toEqual(placement['vm:102'].nodes);

    await rules.$('apart').$put({ type: 'resource-affinity', disable: true });
    expect(await rules.$get()).toMatchObject([
      { rule: 'apart', resources: 'vm:100,vm:102', disable: 1, order: 1 },
    ]);
    await rules.$('apart').$delete();
    expect(await rules.$get()).toEqual([]);
  });

  test('takes a group through its life', async () => {
    const { pve } = await clientOf(WITH_GROUPS);
    const { groups, resources } = pve.ha;
    await groups.$post({ group: 'edge', nodes: 'pve3:2,pve2:1', restricted: true });
    await resources.$('vm:102').$put({ group: 'edge' });
    await groups.$('edge').$put({ nodes: 'pve2' });
    expect(await groups.$('edge').$get()).toMatchObject({
      group: 'edge',
      type: 'group',
      nodes: 'pve2',
      restricted: 1,
    });
    expect(await pve.ha.status.current.$get()).toContainEqual(
      expect.objectContaining({ sid: 'vm:102', node: 'pve2', group: 'edge' }),
    );

    await expect(groups.$('edge').$delete()).rejects.toThrow('500 delete ha group failed');
    await resources.$('vm:102').$put({ delete: 'group' });
    await groups.$('edge').$delete();
    expect(await groups.$get()).toMatchObject([{ group: 'db' }]);
  });
});

const PYTHON = '/usr/bin/python3';
const hasProxmoxer = spawnSync(PYTHON, ['-c', 'import proxmoxer']).status === 0;

test.skipIf(!hasProxmoxer && !process.env.CI)('proxmoxer runs the same lifecycles over HTTPS', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'berth-tls-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const [ca, { cert, key }] = [clusterAuthority().cert, issueCertificate(clusterAuthority(), 'berth')];
  for (const [name, text] of Object.entries({ ca, cert, key })) await writeFile(join(folder, name), text);
  const secret = randomUUID();
  const berth = await startBerth({
    env: {
      BERTH_ADMIN_TOKEN: secret,
      BERTH_TLS_CERT: join(folder, 'cert'),
      BERTH_TLS_KEY: join(folder, 'key'),
    },
  });
  onTestFinished(() => berth.stop().then(() => {}));

  const labs = [newLab(), newLab(WITH_GROUPS)];
  const dispatcher = new Agent({ connect: { ca } });
  const headers = { authorization: `Bearer ${secret}`, 'content-type': 'application/json' };
  for (const lab of labs) {
    const { body } = await request(`${berth.url}/api/v1/clusters`, {
      method: 'POST',
      headers,
      body: JSON.stringify(lab),
      dispatcher,
    });
    await body.dump();
  }
  await dispatcher.close();

  const script = join(import.meta.dirname, 'proxmoxer-lifecycles.py');
  const args = [script, new URL(berth.url).port, join(folder, 'ca'), secret, ...labs.map(({ name }) => name)];
  const { stdout } = await promisify(execFile)(PYTHON, args, { env: {} });
  expect(JSON.parse(stdout)).toMatchObject({
    release: '9.2',
    resource: { sid: 'vm:300', state: 'started', max_restart: 3 },
    rule: { rule: 'home', nodes: 'pve1,pve3:2', strict: 1 },
    node: 'pve3',
    'bad parameter': expect.stringMatching(/^400 .*Parameter verification failed/),
    group: { group: 'fast', nodes: 'pve2:1,pve3', restricted: 1 },
    gone: ["no such ha rule 'home'", "no such resource 'vm:300'", "no such ha group 'fast'"].map((words) =>
      expect.stringContaining(words),
    ),
  });
});
