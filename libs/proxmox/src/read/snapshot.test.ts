import { afterEach, describe, expect, test } from 'vitest';
import {
  ApiError,
  AUDITOR,
  ClusterState,
  GIB,
  halfMigrated,
  proxmox8,
  proxmox9,
  StandIn,
} from '../../test/stand-in';
import { isUseWorthStoring, withLastKnown, withUseOf } from './last-known';
import { readSnapshot } from './snapshot';

const started: StandIn[] = [];
afterEach(() => Promise.all(started.splice(0).map((node) => node.stop())));

async function serve(state: ClusterState, name?: string) {
  started.push(await StandIn.start(state, name));
  return started.at(-1)!;
}
const read = async (state: ClusterState) => readSnapshot((await serve(state)).endpoint);
const item = (items, key) => items.find(({ id, name }) => (id ?? name) === key);

function through(...nodes: StandIn[]) {
  const fingerprints = nodes.map(({ identity }) => identity.fingerprint);
  const trust = { by: 'fingerprints' as const, fingerprints };
  return { ...nodes[0]!.endpoint, addresses: nodes.map(({ address }) => address), trust };
}

describe('releases', () => {
  test('9 has rules', async () => {
    const { cluster, release, findings, clusterName } = await read(proxmox9());
    expect({ release, findings, clusterName }).toEqual({
      release: { version: '9.2.11', placesBy: 'rules' },
      findings: [],
      clusterName: 'lab',
    });
    expect(cluster.options['use-location-rules']).toBe(true);
    expect(cluster.rules).toMatchObject([
      { id: 'db-home', type: 'location', nodes: { pve1: 0, pve3: 0 }, strict: false },
      { id: 'db-apart', type: 'colocation', affinity: 'separate' },
    ]);
    expect(cluster.resources.map(({ id }) => id)).toEqual(['ct:200', 'vm:100', 'vm:101', 'vm:102']);
    expect(cluster.guests.map(({ id }) => id)).toEqual(['vm:300']);
  });

  test.each([
    ['groups', proxmox8],
    ['unconverted-groups', halfMigrated],
  ])('%s are counted once, and turn the flag off', async (placesBy, state) => {
    const { cluster, release } = await read(state());
    expect(release.placesBy).toBe(placesBy);
    expect(cluster).toMatchObject({
      options: { 'use-location-rules': false },
      rules: [],
      groups: [{ id: 'db', nodes: { pve1: 2, pve2: 0 }, restricted: true }],
    });
  });

  test('8 with no groups still has no location rules, even where HA was never used', async () => {
    const state = new ClusterState('8.1.4');
    state.addNode('pve1');
    const { cluster } = await read(state);
    expect(cluster).toMatchObject({ options: { 'use-location-rules': false }, resources: [] });
  });

  test('a lone host has no cluster entry and no list of voters', async () => {
    const node = await serve(proxmox9());
    node.intercept = ({ line }, response) => {
      if (line.startsWith('GET /cluster/config')) throw new ApiError(424, 'node is not in a cluster');
      const data = [{ type: 'node', id: 'node/pve1', name: 'pve1', online: 1, local: 1, nodeid: 0 }];
      return line === 'GET /cluster/status' && Boolean(response.end(JSON.stringify({ data })));
    };
    expect((await readSnapshot(node.endpoint)).clusterName).toBeNull();
  });
});

describe('state', () => {
  test('maintenance and moves in flight come from the manager', async () => {
    const state = proxmox9();
    state.nodes.get('pve1')!.maintenance = true;
    state.services.set('vm:102', {
      node: 'pve1',
      state: 'migrate',
      target: 'pve3',
      maintenance_node: 'pve1',
    });
    const { cluster } = await read(state);
    expect(item(cluster.nodes, 'pve1').state).toBe('maintenance');
    expect(item(cluster.resources, 'vm:102').status).toMatchObject({
      phase: 'migrate',
      target: 'pve3',
      maintenanceNode: 'pve1',
    });
  });

  test.each([
    [{}, 0, []],
    [{ State: 'Connected', Algorithm: 'Fifty-Fifty split' }, 1, []],
    [{ State: 'Connected', Algorithm: 'LMS' }, 2, []],
    [{ State: 'Connect failed', Algorithm: 'Fifty-Fifty split' }, 1, ['quorum-device-down']],
  ])('votes are read, with a quorum device of %o', async (qdevice, votes, codes) => {
    const state = Object.assign(proxmox9(), { qdevice });
    state.nodes.get('pve2')!.votes = 3;
    const { cluster, findings } = await read(state);
    expect(cluster.nodes.map((node) => node.votes)).toEqual([1, 3, 1]);
    expect(cluster.options['quorum-device-votes']).toBe(votes);
    expect(cluster.options['quorum-device-connected']).toBe(codes.length === 0);
    expect(findings.map(({ code }) => code)).toEqual(codes);
  });

  test('a stopped local manager, a paused VM and disarming are read', async () => {
    const state = Object.assign(proxmox9(), { disarm: 'freeze' });
    state.nodes.get('pve3')!.stoppedInMode = 'restart';
    state.guests.get('vm:102')!.paused = true;
    const { cluster } = await read(state);
    expect(cluster.options.disarm).toBe('freeze');
    expect(item(cluster.nodes, 'pve3')).toMatchObject({ localManagerStopped: true, lastMode: 'restart' });
    expect(item(cluster.resources, 'vm:102')).toMatchObject({ running: true, paused: true });
  });

  test('a manager that has stopped reporting is pointed out', async () => {
    const { cluster, findings } = await read(Object.assign(proxmox9(), { managerSilentSeconds: 600 }));
    expect(cluster.options['manager-stopped']).toBe(true);
    expect(findings).toMatchObject([{ code: 'manager-silent' }]);
  });

  test('of the options, only crs and ha are kept', async () => {
    const state = proxmox9();
    state.options.crs = { ha: 'static', 'ha-rebalance-on-start': '1' };
    const result = await read(state);
    expect(result.cluster.options).toMatchObject({ scheduler: 'static', 'rebalance-on-start': true });
    expect(JSON.stringify(result)).not.toContain('hunter2');
  });

  test('an offline node keeps its last known sizes, and its template does not become a guest', async () => {
    const state = proxmox9();
    const known = (await read(state)).cluster;
    Object.assign(state.nodes.get('pve1')!, { online: false, forgotten: true });
    const bare = (await read(state)).cluster;
    expect(item(bare.nodes, 'pve1').memory).toBeNull();

    const cluster = withLastKnown(bare, known);
    expect(item(cluster.nodes, 'pve1')).toMatchObject({ state: 'offline', cpus: 16, memory: 64 * GIB });
    expect(item(cluster.resources, 'vm:100')).toMatchObject({
      name: 'db-primary',
      memory: 16 * GIB,
      running: false,
    });
    expect(cluster.guests).toEqual(known.guests);
  });

  test('wavering use is no change, unless it is large or decides', async () => {
    const state = proxmox9();
    const known = (await read(state)).cluster;
    state.guests.get('vm:100')!.busy = 0.27;
    const wavered = (await read(state)).cluster;
    expect(wavered).not.toEqual(known);
    expect(withUseOf(wavered, known)).toEqual(known);
    expect(isUseWorthStoring(wavered, known)).toBe(false);
    expect(
      isUseWorthStoring({ ...wavered, options: { ...known.options, scheduler: 'dynamic' } }, known),
    ).toBe(true);
    state.guests.get('vm:100')!.busy = 0.9;
    expect(isUseWorthStoring((await read(state)).cluster, known)).toBe(true);
  });

  test('the last resource stays removed while the status still shows it', async () => {
    const state = proxmox9();
    const node = await serve(state);
    node.intercept = ({ line }, response) =>
      line === 'GET /cluster/ha/resources' && Boolean(response.end('{"data":[]}'));
    expect((await readSnapshot(node.endpoint)).cluster.resources).toEqual([]);
  });
});

describe('reads that would be partial', () => {
  test.each([
    [{}, 'Sys.Audit on /,'],
    [{ '/': { 'Sys.Audit': 1 } }, 'lacks VM.Audit on /vms and below'],
    [{ '/': { 'Sys.Audit': 0, 'VM.Audit': 0 } }, 'lacks Sys.Audit on /nodes and below and VM.Audit'],
    [{ '/': AUDITOR, '/vms/101': { 'VM.Console': 1 } }, 'lacks VM.Audit on /vms/101'],
    [{ '/': AUDITOR, '/vms/101': {} }, 'lacks VM.Audit on /vms/101'],
    [{ '/': AUDITOR, '/vms': {} }, 'lacks VM.Audit on /vms and below'],
    [{ '/': AUDITOR, '/nodes/pve2': {} }, 'lacks Sys.Audit on /nodes/pve2'],
    [{ '/': AUDITOR, '/pool/finance': {} }, 'lacks VM.Audit on /pool/finance'],
  ])('privileges of %o are refused before anything else is asked', async (permissions, message) => {
    const node = await serve(Object.assign(proxmox9(), { permissions }));
    await expect(readSnapshot(node.endpoint)).rejects.toThrow(message);
    expect(node.received.filter(({ line }) => !line.startsWith('GET /access/'))).toEqual([]);
  });

  test('a token that cannot see where NoAccess is given is warned of', async () => {
    const { findings } = await read(
      Object.assign(proxmox9(), { permissions: { '/': AUDITOR, '/access': {} } }),
    );
    expect(findings).toMatchObject([{ code: 'acl-not-read' }]);
  });

  test('an offline node whose name does not resolve stops nothing', async () => {
    const state = proxmox9();
    Object.assign(state.nodes.get('pve3')!, { online: false, unresolved: true, votes: 2 });
    expect(item((await read(state)).cluster.nodes, 'pve3')).toMatchObject({ state: 'offline', votes: 2 });
  });

  test('an auditor reads everything, and may edit nothing', async () => {
    const { may } = await read(Object.assign(proxmox9(), { permissions: { '/': AUDITOR } }));
    expect(may).toEqual({ editHa: false, editOptions: false });
  });

  test('an error from any one path fails the whole read', async () => {
    const node = await serve(halfMigrated());
    await readSnapshot(node.endpoint);
    for (const { line } of node.received.splice(0)) {
      node.intercept = (request) => {
        if (request.line === line) throw new ApiError(500, 'ipcc_send_rec failed');
      };
      await expect(readSnapshot(node.endpoint), line).rejects.toThrow('ipcc_send_rec failed');
    }
  });

  test('a node that is down, cut off or of another cluster gives way to the next', async () => {
    const down = await serve(proxmox9());
    down.goDown();
    const cutOff = await serve(Object.assign(proxmox9(), { quorate: false }));
    const stranger = await serve(Object.assign(proxmox9(), { name: 'office' }));
    const healthy = await serve(proxmox9(), 'pve2');

    const { address } = await readSnapshot({
      ...through(down, cutOff, stranger, healthy),
      clusterName: 'lab',
    });
    expect(address).toBe(healthy.address);
    await expect(
      readSnapshot({ ...through(down, cutOff, stranger), clusterName: 'lab' }),
    ).rejects.toMatchObject({
      code: 'no-quorum',
      message: expect.stringMatching(/cannot be reached.*has no quorum.*belongs to the cluster office/),
    });
  });
});
