import { objectToWrite, preview, simulate } from '@berth/engine';
import {
  diskOn,
  fail,
  hostDevice,
  INFRASTRUCTURE,
  isoOn,
  location,
  maintain,
  mapped,
  move,
  NOW,
  proxmoxHistory,
  putRule,
  replicatedTo,
  request,
  restore,
  seeded,
  setOptions,
  together,
  withHardware,
} from '@berth/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { run, start, THREE_EMPTY } from './run';

const BRIDGES = Object.fromEntries(Object.keys(THREE_EMPTY).map((node) => [node, { bridges: ['vmbr0'] }]));

/** One guest on pve1. */
const sketch = (id, hardware, more = {}) => ({
  on: { ...THREE_EMPTY, pve1: [id] },
  nodes: BRIDGES,
  infrastructure: INFRASTRUCTURE,
  hardware: { [id]: hardware },
  ...more,
});

const codes = (reasons = []) => reasons.map(({ code }) => code);

function objection(cluster, ...changes) {
  const steps = [{ changes }];
  return objectToWrite(start(cluster), steps, preview(start(cluster), { steps }, NOW).steps);
}

describe('what a guest needs', () => {
  const snapshot = { ...diskOn('local-lvm'), hasSnapshots: true };
  const cloudInit = { volumes: [{ key: 'ide0', storage: 'local-lvm', kind: 'cloud-init' }] };
  const skipped = { ...replicatedTo('pve3'), volumes: [{ ...diskOn('tank').volumes[0], replicate: false }] };

  test.each([
    ['a shared disk', diskOn('pool'), [], [], []],
    ['a local disk', diskOn('local-lvm'), ['local-disk'], [], []],
    ['a local disk with a snapshot', snapshot, ['local-disk'], ['local-snapshot'], []],
    ['a replica there', replicatedTo('pve3'), [], [], []],
    ['a replica elsewhere', replicatedTo('pve2'), ['local-disk'], [], []],
    ['a disk that its job skips', skipped, ['local-disk'], [], []],
    ['a cloud-init drive', cloudInit, [], [], []],
    [
      'a storage of other nodes',
      diskOn('nas'),
      ['storage-missing'],
      ['storage-missing'],
      ['storage-missing'],
    ],
    ['a local ISO', isoOn('local'), ['local-iso'], ['local-iso'], ['local-iso']],
    ['a missing bridge', { bridges: ['vmbr1'] }, ['bridge-missing'], ['bridge-missing'], ['bridge-missing']],
    ['a VNet of that node', { bridges: ['dmz'] }, [], [], []],
    ['too many vCPUs', { vcpus: 17 }, ['too-few-cpus'], ['too-few-cpus'], ['too-few-cpus']],
    ['a raw PCI device', hostDevice('pci'), ['host-device'], ['host-device'], ['host-device']],
    ['a raw USB device', hostDevice('usb'), [], [], []],
    ['a storage that was not read', diskOn('unread'), [], [], []],
  ])('%s, on the way to pve3', (_name, hardware, ...expected) => {
    const { guests } = start(sketch('vm:100', hardware));
    const found = ['recover', 'migrate', 'relocate'].map((how) =>
      codes(guests.obstacles('vm:100', 'pve3', how)),
    );
    expect(found).toEqual(expected);
  });

  test('a mapped GPU is recovered and relocated, but not moved live', () => {
    const simulation = start(sketch('vm:100', mapped('gpu')));
    expect(simulation.guests.startNodes('vm:100')).toEqual(['pve1', 'pve2']);
    const [, second, third] = simulation.motion('vm:100');
    expect([codes(second.obstacles), second.worksByRestart]).toEqual([['no-live-migration'], true]);
    expect([third.blockers, third.worksByRestart]).toEqual([[], undefined]);
  });

  test('a device serves one running guest, unless it is mediated', () => {
    const two = (mapping) =>
      sketch(
        'vm:100',
        {},
        {
          outsideHa: { pve2: ['vm:200'] },
          hardware: { 'vm:100': mapped('gpu'), 'vm:200': mapped('gpu') },
          infrastructure: { ...INFRASTRUCTURE, mappings: [{ ...INFRASTRUCTURE.mappings[0], ...mapping }] },
        },
      );
    expect(start(two({})).guests.obstacles('vm:100', 'pve2', 'recover')).toMatchObject([
      { code: 'mapping-in-use', partner: 'vm:200' },
    ]);
    expect(start(two({ mediated: true })).guests.obstacles('vm:100', 'pve2', 'recover')).toEqual([]);
  });

  test("the administrator's list holds without any hardware, and never outweighs it", () => {
    const stated = (runsOn, hardware) =>
      start(sketch('vm:100', hardware, { resources: { 'vm:100': { runsOn } } }));
    expect(stated(['pve1', 'pve3']).guests.startNodes('vm:100')).toEqual(['pve1', 'pve3']);
    expect(stated('anywhere', diskOn('local-lvm')).guests.startNodes('vm:100')).toEqual(['pve1']);
  });
});

describe('what then happens', () => {
  test('a recovery away from the only disk ends in error, and says why', () => {
    const [failure] = run(sketch('ct:100', diskOn('local-lvm')), fail('pve1'));
    expect(failure.placement['ct:100']).toEqual({ nodes: ['pve2'], state: 'error' });
    expect(failure.moves).toMatchObject([
      { to: 'pve2', action: 'recover', obstacles: [{ code: 'local-disk' }] },
    ]);
    expect(failure.failedMoves).toMatchObject([{ from: 'pve2', to: 'pve3' }]);
    expect(failure.troubles[0].reasons).toMatchObject([
      {
        message: 'It cannot start on pve2: its disk is on local-lvm of pve1.',
        cure: 'Move the disk to shared storage.',
      },
    ]);
  });

  test('a failed move is retried for ever: a VM keeps running, and a container stays down', () => {
    const [vm, later] = run(sketch('vm:100', isoOn('local')), maintain('pve1'), restore('pve1'));
    expect([vm.settles, vm.retrying, vm.moves, vm.placement['vm:100'].state]).toEqual([
      true,
      ['vm:100'],
      [],
      'running',
    ]);
    expect(vm.troubles).toMatchObject([
      { kind: 'on-maintenance-node', reasons: [{ cure: 'Eject the ISO from ide2.' }] },
    ]);
    expect([later.retrying, later.troubles]).toEqual([[], []]);

    const [ct] = run(sketch('ct:100', hostDevice('bind-mount')), maintain('pve1'));
    expect([ct.retrying, ct.placement['ct:100']]).toEqual([
      ['ct:100'],
      { nodes: ['pve1'], state: 'stranded' },
    ]);
  });

  test('a move takes local disks along, and turns a replication job round', () => {
    const startNodes = (hardware) =>
      run(sketch('vm:100', hardware), move('vm:100', 'pve2')).end.guests.startNodes('vm:100');
    expect(startNodes(diskOn('local-lvm'))).toEqual(['pve2']);
    expect(startNodes(replicatedTo('pve2'))).toEqual(['pve1', 'pve2']);
    expect(startNodes(replicatedTo('pve3'))).toEqual(['pve2', 'pve3']);
  });

  test('a recovery onto a replica says how much it may lose', () => {
    const loss = (hardware) => run(sketch('vm:100', hardware), fail('pve1'))[0].moves[0].warnings[0].message;
    expect(loss(replicatedTo('pve2'))).toBe(
      'It starts from its replica on pve2, and may lose up to 15 minutes of data.',
    );
    const stale = { ...replicatedTo('pve2').replicas[0], stale: { lastSync: '2026-12-24T18:00:00.000Z' } };
    expect(loss({ ...diskOn('tank'), replicas: [stale] })).toContain(
      'loses all data since 2026-12-24 18:00 UTC',
    );
  });

  test('unlike CPUs are a warning, and stop nothing', () => {
    const nodes = { pve1: { cpuModel: 'Xeon' }, pve2: { cpuModel: 'EPYC' } };
    const [step] = run(sketch('vm:100', { cpuType: 'host' }, { nodes }), move('vm:100', 'pve2'));
    expect(step.moves).toMatchObject([{ to: 'pve2', warnings: [{ code: 'cpu-model' }] }]);
  });

  test('a manual move that would fail is refused as a write, whoever of a set fails', () => {
    expect(objection(sketch('vm:100', isoOn('local')), move('vm:100', 'pve2'))).toEqual({
      code: 'move-fails',
      message: 'vm:100 would fail to move to pve2. Its ISO is on local of pve1.',
    });
    expect(objection(sketch('ct:100', hostDevice('device')), move('ct:100', 'pve2')).message).toMatch(
      /^ct:100 would fail to start on pve2/,
    );
    const pair = {
      on: { ...THREE_EMPTY, pve1: ['vm:100', 'vm:101'] },
      rules: [together('pair', 'vm:100', 'vm:101')],
    };
    expect(objection(sketch('vm:100', isoOn('local'), pair), move('vm:101', 'pve2')).message).toMatch(
      /^vm:100 would fail/,
    );
    expect(objection(sketch('vm:100', isoOn('local')), maintain('pve1'))).toBeUndefined();
  });

  test('a move that the manager would forget is refused', () => {
    const changes = [move('vm:100', 'pve2'), request('vm:100', 'stopped')];
    expect(objection(sketch('vm:100', {}), ...changes).code).toBe('move-refused');
  });

  test('a rebalancing move that fails is retried, and the step still ends', () => {
    const options = { scheduler: 'static', 'auto-rebalance': true };
    const ids = ['vm:100', 'vm:101'];
    const hardware = { 'vm:100': isoOn('local'), 'vm:101': isoOn('local') };
    const [step] = run(sketch('vm:100', {}, { on: { ...THREE_EMPTY, pve1: ids }, hardware, options }), []);
    expect([step.settles, step.retrying, step.moves]).toEqual([true, ['vm:100'], []]);
  });

  test('a guest outside HA moves with its load, or fails to', () => {
    const outside = (hardware) =>
      sketch('vm:100', {}, { outsideHa: { pve1: ['vm:200'] }, hardware: { 'vm:200': hardware } });
    const change = { op: 'move-guest', id: 'vm:200', node: 'pve3' };
    const moved = run(outside(diskOn('local-lvm')), change);
    expect([moved[0].told, moved.end.loads()[2].running]).toEqual([['vm:200 pve1>pve3 migrate manual'], 1]);
    expect(objection(outside(hostDevice('pci')), change).code).toBe('move-fails');
    expect(() => run(outside({}), { ...change, id: 'vm:100' })).toThrow('is an HA resource');
  });
});

describe('Ceph', () => {
  const onCeph = (ceph) => ({
    on: { pve1: ['vm:100'], pve2: [], pve3: [], pve4: [], pve5: [] },
    hardware: { 'vm:100': diskOn('rbd') },
    infrastructure: {
      ...INFRASTRUCTURE,
      storages: [{ id: 'rbd', shared: true, ceph: { pool: 'vms' } }],
      ceph: {
        monitors: ['pve1', 'pve2', 'pve3'],
        osdHosts: ['pve3', 'pve4', 'pve5'],
        pools: [{ name: 'vms', size: 3, minSize: 2 }],
        ...ceph,
      },
    },
  });

  test.each([
    [[fail('pve2')], []],
    [[fail('pve2'), fail('pve4')], []],
    [[maintain('pve4'), maintain('pve5')], []],
    [[fail('pve2'), fail('pve3')], [['pve2', 'pve3']]],
    [[fail('pve4'), fail('pve5')], [['pve4', 'pve5']]],
  ])('stalls without enough monitors or copies: %j', (changes, nodes) => {
    const [{ hazards, placement }] = run(onCeph(), changes);
    expect(hazards).toMatchObject(
      nodes.map((down) => ({ code: 'ceph-stalls', nodes: down, resources: ['vm:100'] })),
    );
    expect(placement['vm:100'].state).toBe('running');
  });

  test('is not checked without its OSDs', () => {
    expect(codes(start(onCeph({ osdHosts: undefined })).standing().assumptions)).toEqual(['ceph-unknown']);
  });
});

test('whatever was not read is an assumption, until the administrator speaks for it', () => {
  const assumed = (cluster, ...changes) => codes(run(cluster, changes)[0].assumptions);
  const unread = sketch('vm:100', undefined);
  expect(assumed(unread)).toEqual(['hardware-unknown']);
  expect(assumed(unread, setOptions({ 'guests-run-anywhere': true }))).toEqual([]);
  expect(
    assumed(unread, { op: 'set-resource', resource: 'vm:100', settings: { runsOn: 'anywhere' } }),
  ).toEqual([]);
  expect(
    assumed(
      sketch('vm:100', { ...diskOn('unread'), ...mapped('unread'), bridges: ['vmbr0'] }, { nodes: {} }),
    ),
  ).toEqual(['storage-unknown', 'mappings-unknown', 'bridges-unknown']);
  expect(
    assumed(sketch('vm:100', diskOn('pool')), putRule(location('home', ['vm:100'], { pve1: 0 }))),
  ).toEqual([]);
});

describe('on any cluster with hardware', () => {
  const histories = proxmoxHistory().chain(({ cluster, steps }) =>
    fc.record({ cluster: withHardware(cluster), steps: fc.constant(steps) }),
  );
  const forAll = (check) => fc.assert(fc.property(histories, check), seeded(300));
  const play = (cluster, steps) => preview(simulate(cluster, NOW), { steps, include: ['placement'] }, NOW);

  test('no guest runs where it cannot start', () => {
    forAll(({ cluster, steps }) => {
      const { end } = play(cluster, steps);
      for (const { id, node } of end.cluster.resources.filter(({ running }) => running))
        expect(end.guests.obstacles(id, node, 'recover')).toEqual([]);
    });
  });

  test('a stored state, retries included, goes on as the preview does', () => {
    forAll(({ cluster, steps }) => {
      const whole = play(cluster, steps).steps;
      fc.pre(whole.every(({ settles }) => settles));
      let stored = cluster;
      for (const [i, step] of steps.entries()) {
        const {
          steps: [result],
          end,
        } = play(stored, [step]);
        expect(result).toEqual(whole[i]);
        stored = JSON.parse(JSON.stringify(end.cluster));
      }
    });
  });

  test('a motion check foretells whether a write refuses the move', () => {
    forAll(({ cluster, steps }) => {
      const { end, steps: results } = play(cluster, steps);
      const { id, state } = cluster.resources[0];
      fc.pre(results.at(-1).settles && state !== 'disabled' && end.cluster.resources[0].state !== 'disabled');
      for (const { node, blockers, obstacles } of end.motion(id)) {
        const tried = [{ changes: [move(id, node)] }];
        const code = objectToWrite(end, tried, preview(end, { steps: tried }, NOW).steps)?.code;
        if (blockers.length > 0) expect(code).toBe('move-refused');
        else expect(code === 'move-fails').toBe(obstacles !== undefined);
      }
    });
  });
});
