import { fail, location, maintain, move, putRule, request, separate } from '@berth/testing';
import { describe, expect, test } from 'vitest';
import { ApiError, halfMigrated, proxmox8, proxmox9 } from '../../../libs/proxmox/test/stand-in';
import { useConnections } from './connection-support';
import { sharedBerth } from './support';

const api = sharedBerth();
const connections = useConnections(() => api);
const connect = (state = proxmox9()) => connections.connect(state, { writable: true });

const webHome = location('web-home', ['vm:102'], { pve1: 0 });
const lines = (node) => node.writes.map(({ line }) => line);

describe('a write', () => {
  test('reaches the cluster, by any route, and enters the history under its author', async () => {
    const { node, path, read } = await connect();
    expect(await api.post(`${path}/rules`, webHome)).toMatchObject({
      status: 201,
      body: { live: { applied: ['Create rule web-home'] } },
    });
    expect(node.state.rules.get('web-home')).toEqual({
      type: 'node-affinity',
      resources: 'vm:102',
      nodes: 'pve1',
    });
    expect((await read('history')).items[0]).toMatchObject({ actor: 'admin' });
    expect((await read('rules')).items).toHaveLength(3);
  });

  test('does not change the placement: the cluster does, and confirms the move', async () => {
    const { node, write, read, sync } = await connect(Object.assign(proxmox9(), { movesAtOnce: false }));
    const { body } = await write(move('vm:102', 'pve3'));
    expect(body.live).toMatchObject({
      applied: ['Move vm:102 to pve3'],
      prediction: { verdict: 'pending', outcomes: [{ status: 'moving' }] },
    });
    expect((await read('state')).placement['vm:102'].nodes).toEqual(['pve1']);

    node.state.finishMoves();
    await sync();
    expect((await read('predictions')).items).toMatchObject([{ cause: 'write', verdict: 'held' }]);
  });

  test('of several steps sends each only once the one before has settled, and one write at a time', async () => {
    const { node, path, write } = await connect(Object.assign(proxmox9(), { movesAtOnce: false }));
    const steps = [{ changes: [move('vm:102', 'pve3')] }, { changes: [request('vm:102', 'stopped')] }];
    const writing = api.post(`${path}/changes`, { steps });
    const reads = () => node.received.filter(({ line }) => line.endsWith('manager_status')).length;
    await expect.poll(reads, { timeout: 60_000 }).toBeGreaterThan(2);
    expect(lines(node)).toEqual(['POST /cluster/ha/resources/vm:102/migrate']);
    expect((await write(request('vm:101', 'stopped'))).body.code).toBe('write-in-progress');

    node.state.finishMoves();
    expect((await writing).body.live.prediction.verdict).toBe('held');
    expect(node.state.services.get('vm:102')).toEqual({ node: 'pve3', state: 'stopped' });
  });

  test('of several steps stops once writing is turned off', async () => {
    const { node, path } = await connect(Object.assign(proxmox9(), { movesAtOnce: false }));
    const steps = [{ changes: [move('vm:102', 'pve3')] }, { changes: [request('vm:102', 'stopped')] }];
    const writing = api.post(`${path}/changes`, { steps });
    await expect.poll(() => node.writes, { timeout: 60_000 }).toHaveLength(1);
    await api.patch(`${path}/connection`, { writable: false });
    node.state.finishMoves();
    expect((await writing).body).toMatchObject({ code: 'interrupted', cause: 'Writing was turned off.' });
    expect(node.writes).toHaveLength(1);
  });

  test('whose following read fails is recorded with what it changed, and with no move yet', async () => {
    const { node, path, read } = await connect();
    node.intercept = ({ line }) => {
      if (node.writes.length > 0 && line === 'GET /version') throw new ApiError(500, 'ipcc_send_rec failed');
    };
    const [id, changes] = [crypto.randomUUID(), [putRule(location('web-home', ['vm:102'], { pve3: 0 }))]];
    const { body } = await api.post(`${path}/changes`, { id, changes, comment: 'CHG-7' });
    expect((await read(`history?write=${id}`)).items).toMatchObject([{ comment: 'CHG-7' }]);
    expect((await read(`history/${body.revision}`)).diff.rules).toMatchObject([
      { after: { id: 'web-home' } },
    ]);
    expect((await read('state')).placement['vm:102'].nodes).toEqual(['pve1']);
    expect((await read('connection')).stale).toBe(true);
  });

  test('of many changes arrives whole', async () => {
    const { node, write } = await connect();
    const ids = Array.from({ length: 12 }, (_, i) => `spare${i}`);
    const { status } = await write(...ids.map((id) => putRule({ ...webHome, id, enabled: false })));
    expect([status, [...node.state.rules.keys()].slice(2)]).toEqual([200, ids]);
  });

  test('of several steps stops where the cluster goes another way', async () => {
    const { node, path } = await connect();
    node.intercept = ({ params }) => void Object.assign(params, params.node && { node: 'pve2' });
    const steps = [{ changes: [move('vm:102', 'pve3')] }, { changes: [request('vm:102', 'stopped')] }];
    expect((await api.post(`${path}/changes`, { steps })).body).toMatchObject({
      code: 'interrupted',
      applied: ['Move vm:102 to pve3'],
      notApplied: ['Change resource vm:102 (state=stopped)'],
      wayBack: [move('vm:102', 'pve1')],
    });
  });

  test.each([proxmox8, halfMigrated])('edits groups where the cluster has them (%#)', async (cluster) => {
    const { node, write } = await connect(cluster());
    const group = { id: 'web', nodes: { pve1: 1 } };
    const { status } = await write(
      { op: 'put-group', group },
      { op: 'set-resource', resource: 'vm:102', settings: { group: 'web' } },
    );
    expect([status, node.state.resources.get('vm:102')]).toEqual([200, { group: 'web' }]);

    const refused = await write(request('vm:101', 'stopped'), putRule(separate('apart', 'ct:200', 'vm:101')));
    expect([refused.body.code, node.writes.length]).toEqual(['not-in-release', 2]);
  });
});

describe('with a manager that takes its time', () => {
  /** It runs only when its status is read for the third time after a write. */
  async function connectSlow(state = proxmox9()) {
    const connection = await connect(Object.assign(state, { actsAtOnce: false }));
    let reads = 0;
    connection.node.intercept = ({ line }) => {
      reads = line.startsWith('GET') ? reads + Number(line.endsWith('manager_status')) : 0;
      if (reads === 3) state.runManager();
    };
    return async (...steps) => {
      const { status } = await api.post(`${connection.path}/changes`, {
        steps: steps.map((changes) => ({ changes })),
      });
      state.runManager();
      return status;
    };
  }
  const add = (id) => ({ op: 'add-resource', resource: { id } });

  test('a move waits until its resource has been taken up', async () => {
    const state = proxmox9();
    state.guests.get('vm:300')!.running = true;
    expect(await (await connectSlow(state))([add('vm:300')], [move('vm:300', 'pve1')])).toBe(200);
    expect(state.services.get('vm:300')).toEqual({ node: 'pve1', state: 'started' });
  });

  test('a move arrives before its resource leaves HA', async () => {
    const state = proxmox9();
    const leave = { op: 'delete-resource', resource: 'vm:102' };
    expect(await (await connectSlow(state))([move('vm:102', 'pve3')], [leave])).toBe(200);
    expect([state.guests.get('vm:102')!.node, state.resources.has('vm:102')]).toEqual(['pve3', false]);
  });

  const [adds, apart] = [[add('vm:100'), add('vm:101')], putRule(separate('apart', 'vm:100', 'vm:101'))];
  test.each([[[[...adds, apart]]], [[adds, [apart]]]])(
    'a first rule waits until it has run (%#)',
    async (steps) => {
      const state = Object.assign(proxmox9(), { managerHasRun: false });
      for (const file of [state.resources, state.rules, state.services]) file.clear();
      expect(await (await connectSlow(state))(...steps)).toBe(200);
      expect([...state.rules.keys()]).toEqual(['apart']);
    },
  );
});

describe('nothing is sent', () => {
  test.each([
    ['simulated-event', fail('pve3')],
    ['command-only', maintain('pve3')],
    ['command-only', { op: 'shut-down-node', node: 'pve3', reboot: true }],
    ['command-only', { op: 'set-options', options: { disarm: 'freeze' } }],
    ['command-only', { op: 'move-guest', id: 'vm:300', node: 'pve1' }],
    ['not-sendable', { op: 'set-options', options: { release: '5.1.3' } }],
    ['rule-conflict', putRule(location('second', ['vm:100'], { pve1: 0 }))],
  ])('of a draft with a %s', async (code, change) => {
    const { node, write } = await connect();
    expect(await write(putRule(webHome), change)).toMatchObject({ status: 422, body: { code } });
    expect(node.writes).toEqual([]);
  });

  test('in a dry run', async () => {
    const { node, path } = await connect();
    expect((await api.post(`${path}/rules?dryRun=true`, webHome)).status).toBe(200);
    expect(node.writes).toEqual([]);
  });

  test('after drift, which is shown and taken in', async () => {
    const { node, write } = await connect();
    node.state.rules.get('db-home')!.comment = 'edited in Proxmox';
    expect(await write(putRule(webHome))).toMatchObject({
      status: 409,
      body: { code: 'drift', diff: { rules: [{ after: { comment: 'edited in Proxmox' } }] } },
    });
    expect(node.writes).toEqual([]);
    expect((await write(putRule(webHome))).status).toBe(200);
  });

  test('while the cluster cannot be read', async () => {
    const { node, write, read } = await connect();
    node.state.quorate = false;
    expect(await write(putRule(webHome))).toMatchObject({ status: 502, body: { code: 'no-quorum' } });
    expect([node.writes, (await read('connection')).stale]).toEqual([[], true]);
  });
});

describe('a write that fails', () => {
  const draft = [request('ct:200', 'stopped'), putRule(webHome), move('vm:101', 'pve3')];

  test('on a stale digest, before anything is applied, is drift', async () => {
    const { node, write, read } = await connect();
    node.intercept = ({ line }) => {
      if (line.startsWith('PUT')) node.state.manage('vm:101', { comment: 'just now' });
    };
    expect(await write(...draft)).toMatchObject({ status: 409, body: { code: 'drift' } });
    expect(node.state.resources.get('ct:200')).toEqual({});
    expect((await read('connection')).interruption).toBeNull();
  });

  test('midway says what was applied, and its way back restores the cluster', async () => {
    const { node, write, read } = await connect();
    const origin = (await read('state')).cluster;
    node.intercept = ({ line }) => {
      if (line.endsWith('migrate')) throw new ApiError(500, 'cfs-lock error');
    };
    const report = {
      cause: expect.stringContaining('cfs-lock error'),
      applied: ['Change resource ct:200 (state=stopped)', 'Create rule web-home'],
      uncertain: [],
      notApplied: ['Move vm:101 to pve3'],
    };
    const { status, body } = await write(...draft);
    expect({ status, ...body }).toMatchObject({ status: 502, code: 'interrupted', ...report });
    expect((await read('connection')).interruption).toMatchObject({ ...report, actor: 'admin' });
    expect((await read('rules')).items).toHaveLength(3);

    expect((await write(...body.wayBack)).status).toBe(200);
    expect((await read('state')).cluster).toEqual(origin);
    expect((await read('connection')).interruption).toBeNull();
  });

  test.each([
    [true, { applied: ['Change resource ct:200 (state=stopped)', 'Create rule web-home'], uncertain: [] }],
    [false, { applied: ['Change resource ct:200 (state=stopped)'], uncertain: ['Create rule web-home'] }],
  ])('with its answer lost looks whether it landed (%s), and never sends it twice', async (lands, report) => {
    const { node, path, write, read } = await connect();
    node.intercept = ({ line, params }, response) => {
      if (line !== 'POST /cluster/ha/rules') return false;
      if (lands) node.answer('POST', '/cluster/ha/rules', params);
      return Boolean(response.destroy());
    };
    expect((await write(...draft)).body).toMatchObject({ code: 'interrupted', ...report });
    expect(node.writes).toHaveLength(2);
    await api.delete(`${path}/connection/interruption`);
    expect((await read('connection')).interruption).toBeNull();
  });
});

test('a draft becomes commands, with maintenance and without what is simulated', async () => {
  const { node, path } = await connections.connect(proxmox9());
  const steps = [
    { changes: [putRule({ ...webHome, comment: "web's home" }), maintain('pve3')] },
    { changes: [fail('pve2')] },
  ];
  expect((await api.post(`${path}/commands`, { steps })).body).toEqual({
    objection: { code: 'command-only', message: expect.stringContaining('node-maintenance enable pve3') },
    scripts: [
      expect.stringContaining(
        "ha-manager rules add node-affinity web-home --comment 'web'\\''s home' --nodes pve1 --resources vm:102 &&\n" +
          'ha-manager crm-command node-maintenance enable pve3 &&\nha_wait',
      ),
    ],
    notes: ['The failure of pve2 is only simulated, and is never sent to a cluster.'],
  });
  expect(node.writes).toEqual([]);
});
