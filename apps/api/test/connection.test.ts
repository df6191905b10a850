import { fail, move } from '@berth/testing';
import { describe, expect, test } from 'vitest';
import {
  ApiError,
  clusterAuthority,
  GIB,
  halfMigrated,
  proxmox8,
  proxmox9,
  TOKEN,
} from '../../../libs/proxmox/test/stand-in';
import { useConnections } from './connection-support';
import { sharedBerth, uniqueName } from './support';

const api = sharedBerth();
const { serve, connect } = useConnections(() => api);

describe('connecting', () => {
  test('shows each certificate for confirmation, then mirrors the cluster read-only', async () => {
    const [up, down] = [await serve(proxmox9()), await serve(proxmox9(), 'pve2')];
    down.goDown();
    const inspected = await api.post('/connections/inspect', { addresses: [up.address, down.address] });
    expect(inspected.body.items).toMatchObject([
      { certificate: { fingerprint: up.identity.fingerprint, trusted: false } },
      { failure: { code: 'unreachable' } },
    ]);

    const { answer, read, write, node, name } = await connect(proxmox9());
    expect(answer).toMatchObject({
      status: 201,
      body: { cluster: name, writable: false, stale: false, liveName: 'lab' },
    });
    expect(await read('state')).toMatchObject({
      connected: true,
      placement: { 'vm:100': { nodes: ['pve1'] } },
    });
    expect(await write(move('vm:102', 'pve3'))).toMatchObject({ status: 422, body: { code: 'read-only' } });
    expect(node.writes).toEqual([]);
  });

  test.each([
    [
      'untrusted-certificate',
      {},
      { trust: { by: 'fingerprints', fingerprints: [clusterAuthority().fingerprint] } },
    ],
    ['untrusted-certificate', {}, { trust: undefined }],
    ['token-rejected', {}, { token: { ...TOKEN, secret: 'wrong' } }],
    ['missing-privileges', { permissions: { '/': { 'Sys.Audit': 1 } } }, {}],
  ])('fails with %s, and stores nothing', async (code, state, settings) => {
    const { answer, path } = await connect(Object.assign(proxmox9(), state), settings);
    expect(answer).toMatchObject({ status: 422, body: { code } });
    expect((await api.get(path)).status).toBe(404);
  });

  test('the token goes to no new address or certificate unless it is given again', async () => {
    const { node, path, sync } = await connect(proxmox9());
    const other = await serve(node.state, 'pve2');
    const addresses = [other.address, node.address];
    const trust = { by: 'ca', certificate: clusterAuthority().cert };
    for (const settings of [{ addresses }, { trust }]) {
      expect((await api.patch(`${path}/connection`, settings)).body.code).toBe('token-needed');
    }
    await sync();
    expect(other.received).toEqual([]);

    const changed = await api.patch(`${path}/connection`, { addresses, trust, token: TOKEN });
    expect(changed.body).toMatchObject({ addresses, address: other.address });
    const narrowed = await api.patch(`${path}/connection`, { addresses: [node.address] });
    expect(narrowed.status).toBe(200);
    expect((await sync()).body.address).toBe(node.address);
  });

  test('settings that do not work, or lead to another cluster, are not saved', async () => {
    const { path, sync } = await connect(proxmox9());
    const stranger = await serve(Object.assign(proxmox9(), { name: 'office' }));
    expect((await api.patch(`${path}/connection`, stranger.endpoint)).body.code).toBe('other-cluster');
    expect((await sync()).body).toMatchObject({ failure: null, liveName: 'lab' });
  });

  test('a copy, and a cluster that is disconnected, are standalone', async () => {
    const { node, path, read, write } = await connect(proxmox9());
    const name = uniqueName('copy');
    expect(await api.post(`${path}/copy`, { name })).toMatchObject({
      status: 201,
      body: { name, connected: false },
    });
    expect((await api.get(`/clusters/${name}/state`)).body.cluster).toEqual((await read('state')).cluster);
    expect((await api.post(`/clusters/${name}/changes`, { changes: [fail('pve1')] })).status).toBe(200);
    expect((await read('state')).placement['vm:100'].nodes).toEqual(['pve1']);

    expect((await api.delete(`${path}/connection`)).status).toBe(204);
    expect((await read('connection')).code).toBe('not-connected');
    expect((await write(move('vm:102', 'pve3'))).status).toBe(200);
    expect(node.writes).toEqual([]);
  });
});

describe('syncing', () => {
  test('a large cluster, which workers read, shows its changes and its bad replies', async () => {
    const state = proxmox9();
    for (let vmid = 1000; vmid < 4000; vmid++) state.addGuest(`vm:${vmid}`, 'pve3');
    const { node, path, sync, read } = await connect(state);
    await sync();
    state.place('vm:102', 'pve2');
    state.guests.delete('vm:1000');
    await sync();
    await sync();
    const { placement, cluster } = await read('state');
    expect([placement['vm:102'].nodes, cluster.guests[0].id]).toEqual([['pve2'], 'vm:1001']);

    node.intercept = ({ line }, response) =>
      line === 'GET /cluster/ha/rules' && Boolean(response.end('{"data":7}'));
    expect(await sync()).toMatchObject({ status: 502, body: { code: 'bad-reply' } });
    expect((await read('connection')).failure.message).toContain('/cluster/ha/rules in an unknown form');
    expect((await api.delete(`${path}/connection`)).status).toBe(204);
  });

  test('only a change makes a revision, and use alone makes no history', async () => {
    const { node, sync, read } = await connect(proxmox9());
    const counts = async () => [(await read('state')).revision, (await read('history')).items.length];
    node.state.guests.get('vm:100')!.busy = 0.26;
    await sync();
    expect(await counts()).toEqual([1, 1]);

    node.state.guests.get('vm:100')!.busy = 0.9;
    await sync();
    expect(await counts()).toEqual([2, 1]);

    node.state.place('vm:102', 'pve3');
    await sync();
    await sync();
    expect(await counts()).toEqual([3, 2]);
  });

  test('a failed read leaves the data alone, and says why until one succeeds', async () => {
    const { node, sync, read } = await connect(proxmox9());
    const [before, { syncedAt }] = [await read('state'), await read('connection')];
    node.state.guests.delete('vm:300');
    node.intercept = ({ line }) => {
      if (line === 'GET /cluster/ha/rules') throw new ApiError(500, 'ipcc_send_rec failed');
    };
    expect(await sync()).toMatchObject({ status: 502, body: { code: 'refused' } });
    expect(await read('state')).toEqual(before);
    expect(await read('connection')).toMatchObject({
      stale: true,
      syncedAt,
      failure: { message: expect.stringContaining('ipcc_send_rec') },
    });

    node.intercept = undefined;
    expect((await sync()).body).toMatchObject({ stale: false, failure: null });
    expect((await read('state')).cluster.guests).toEqual([]);
  });

  test('privileges that are taken away later do not empty the cluster', async () => {
    const { node, sync, read } = await connect(proxmox9());
    node.state.permissions = { '/': { 'Sys.Audit': 1 } };
    expect((await sync()).body.code).toBe('missing-privileges');
    expect((await read('state')).revision).toBe(1);
  });

  test("node attributes are Berth's own: they need no write access, and outlast a sync", async () => {
    const { node, sync, read, write } = await connect(proxmox9());
    expect((await write({ op: 'set-node-attribute', node: 'pve1', name: 'rack', value: 'a' })).status).toBe(
      200,
    );
    node.state.place('vm:102', 'pve3');
    await sync();
    expect((await read('nodes/pve1')).attributes).toEqual({ rack: 'a' });
  });

  test('the migration from groups to rules is followed', async () => {
    const { node, sync, read } = await connect(proxmox8());
    node.state.version = '9.0.6';
    expect((await sync()).body.release.placesBy).toBe('unconverted-groups');
    expect((await read('options')).release).toBe('5.0.4');

    node.state.groups.clear();
    node.state.manage('vm:100');
    node.state.rules.set('ha-group-db', {
      type: 'node-affinity',
      resources: 'vm:100',
      nodes: 'pve1:2,pve2',
      strict: 1,
    });
    await sync();
    expect((await read('state')).cluster).toMatchObject({
      options: { 'use-location-rules': true },
      groups: [],
      rules: [{ id: 'ha-group-db' }],
    });
  });
});

describe.each([
  ['8', proxmox8],
  ['9', proxmox9],
  ['half migrated', halfMigrated],
])('what breaks other tools, on %s', (_release, cluster) => {
  test('a node in maintenance is not taken for online, and a dead one fails nothing', async () => {
    const state = cluster();
    const [second, ca] = [await serve(state, 'pve2'), { by: 'ca', certificate: clusterAuthority().cert }];
    const { node, path, sync, read } = await connect(state);
    await api.patch(`${path}/connection`, {
      addresses: [node.address, second.address],
      trust: ca,
      token: TOKEN,
    });

    state.nodes.get('pve3')!.maintenance = true;
    Object.assign(state.nodes.get('pve1')!, { online: false, forgotten: true });
    node.goDown();
    expect((await sync()).body).toMatchObject({ stale: false, address: second.address });
    expect((await read('nodes')).items).toMatchObject([
      { name: 'pve1', state: 'offline', memory: 64 * GIB },
      { name: 'pve2', state: 'online' },
      { name: 'pve3', state: 'maintenance' },
    ]);
    const { body } = await api.post(`${path}/preview`, { steps: [{ changes: [] }], include: ['placement'] });
    expect(body.steps[0].placement).toMatchObject({
      'vm:102': { nodes: ['pve2'] },
      'ct:200': { nodes: ['pve2'] },
    });
  });
});

describe('after a real failover', () => {
  async function failOver(recoveries) {
    const { node, path, sync, read } = await connect(proxmox9());
    const preview = await api.post(`${path}/preview`, { steps: [{ changes: [fail('pve1')] }] });
    expect(preview.body.steps[0].moves).toMatchObject([
      { resource: 'vm:100', to: 'pve3' },
      { resource: 'vm:102', to: 'pve2' },
    ]);

    node.state.nodes.get('pve1')!.online = false;
    await sync();
    expect((await read('predictions')).items).toMatchObject([
      { cause: 'failover', summary: 'pve1 failed', verdict: 'pending' },
    ]);
    for (const [sid, target] of Object.entries(recoveries)) node.state.place(sid, target as string);
    await sync();
    return (await read('predictions')).items;
  }

  test('a prediction that held says so', async () => {
    expect(await failOver({ 'vm:100': 'pve3', 'vm:102': 'pve2' })).toMatchObject([{ verdict: 'held' }]);
  });

  test('one that missed names the resource', async () => {
    const differs = {
      resource: 'vm:102',
      status: 'differs',
      predicted: { nodes: ['pve2'] },
      actual: { nodes: ['pve3'] },
    };
    expect(await failOver({ 'vm:100': 'pve3', 'vm:102': 'pve3' })).toMatchObject([
      { verdict: 'missed', outcomes: [{ status: 'confirmed' }, differs] },
    ]);
  });
});
