import { mapValues, omit, pick } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { exportFiles, importFiles, importReplies, withFactReplies } from '../..';
import { EQUIPPED, ETC_PVE, PVEVERSION, REPLIES } from '../../../test/hardware';
import { BASE, guest, node, read, refusal } from '../../../test/samples';
import { longestInterval } from './schedule';

const equipped = (more = {}) => read({ ...EQUIPPED, ...more }, {});
const VM = 'nodes/a/qemu-server/100.conf';

describe("a guest's configuration", () => {
  const { resources, guests, findings } = equipped();

  test('of a VM gives what it needs now, and nothing of its snapshots', () => {
    expect(resources[0].hardware).toEqual({
      readOn: 'a',
      volumesOn: 'a',
      volumes: [
        { key: 'efidisk0', storage: 'tank', kind: 'disk' },
        { key: 'ide0', storage: 'tank', kind: 'cloud-init' },
        { key: 'ide2', storage: 'local', kind: 'iso' },
        { key: 'scsi0', storage: 'tank', kind: 'disk' },
        { key: 'scsi1', storage: 'tank', kind: 'disk', replicate: false },
      ],
      replicas: [
        {
          node: 'b',
          schedule: 'mon..fri 8..17:0/30',
          longestInterval: 62.5 * 3600,
          stale: { lastSync: '2027-01-01T00:00:00.000Z' },
        },
      ],
      mappings: [
        { key: 'hostpci0', kind: 'pci', id: 'gpu' },
        { key: 'usb0', kind: 'usb', id: 'dongle' },
        { key: 'virtiofs0', kind: 'directory', id: 'share' },
      ],
      hostDevices: [
        { key: 'hostpci1', kind: 'pci' },
        { key: 'scsi2', kind: 'drive' },
        { key: 'serial1', kind: 'serial' },
        { key: 'usb1', kind: 'usb' },
      ],
      bridges: ['vmbr0', 'lan'],
      vcpus: 4,
      cpuType: 'host',
      hugePages: true,
      hasSnapshots: true,
    });
  });

  test('leaves out pending changes and templates', () => {
    expect(resources[1].hardware).toMatchObject({ bridges: [], vcpus: 1 });
    expect(resources[1].hardware.hasSnapshots).toBeUndefined();
    expect({ guests, findings }).toEqual({ guests: [], findings: [] });
  });

  test('of a container gives its CPU limit as its size', () => {
    expect(resources[2]).toMatchObject({
      cpus: 1.5,
      hardware: {
        volumes: [{ key: 'rootfs', storage: 'tank' }],
        replicas: [{ node: 'a', schedule: '*/15', longestInterval: 900 }],
        hostDevices: [
          { key: 'dev0', kind: 'device' },
          { key: 'mp0', kind: 'bind-mount' },
        ],
      },
    });
  });

  test('needs no folder, since the list of guests tells its node', () => {
    const flat = { ...omit(EQUIPPED, [VM]), '100.conf': EQUIPPED[VM] };
    expect(read(flat, {}).resources).toEqual(resources);
    expect(equipped({ 'qemu-server/100.conf': EQUIPPED[VM] }).resources).toEqual(resources);
    expect(refusal({ ...EQUIPPED, 'nodes/b/qemu-server/100.conf': EQUIPPED[VM] }).message).toContain(
      'differs',
    );
  });

  test.each(['', 'scsi0: somewhere\n', 'hostpci0: mapping=\n'])(
    '%j never counts as needing nothing',
    (text) => {
      const { resources, places } = equipped({ [VM]: text });
      expect(resources[0].hardware).toBeUndefined();
      expect(places).toEqual([`unreadable-guest ${VM}:1`]);
    },
  );
});

test('storage, mappings, SDN, Ceph, nodes and the release', () => {
  const { infrastructure, nodes, options } = equipped();
  expect(infrastructure).toEqual({
    storages: [
      { id: 'far', shared: true },
      { id: 'local', shared: false },
      { id: 'nas', shared: true },
      { id: 'san', shared: true, disabled: true },
      { id: 'tank', shared: false, nodes: ['a', 'b'], replicable: true },
      { id: 'vms', shared: true, ceph: { pool: 'fast' } },
    ],
    mappings: [
      { kind: 'pci', id: 'gpu', entries: { a: 2, b: 1 }, mediated: true, liveMigration: true },
      { kind: 'usb', id: 'dongle', entries: { a: 1 } },
      { kind: 'directory', id: 'share', entries: { b: 1 } },
    ],
    vnets: [{ id: 'lan', nodes: ['a', 'b'] }, { id: 'play' }],
    ceph: { monitors: ['a', 'b', 'c'], osdHosts: ['a', 'b'], pools: [{ name: 'fast', size: 3, minSize: 2 }] },
  });
  expect(nodes.map(({ bridges, cpuModel }) => [bridges, cpuModel])).toEqual([
    [['vmbr0'], 'EPYC 7302'],
    [['vmbr0', 'vmbr1'], 'Xeon 4314'],
    [undefined, undefined],
  ]);
  expect(options).toMatchObject({
    release: '5.0.4',
    'quorum-device-votes': 1,
    'quorum-device-connected': true,
  });
  expect(read(pick(ETC_PVE, ['ceph.conf'])).infrastructure.ceph).toEqual({ monitors: ['a', 'b'], pools: [] });
});

test('nothing else of the files is kept or quoted', () => {
  expect(JSON.stringify(equipped())).not.toContain('SEK-');
  const broken = mapValues(ETC_PVE, (text, name) => (/^ha|ceph/.test(name) ? text : `?SEK-line\n${text}`));
  expect(JSON.stringify(refusal(broken).details)).not.toContain('SEK-');
});

test('an export imports with all of it', () => {
  const { cluster } = importFiles(EQUIPPED);
  expect(importFiles(exportFiles(cluster).files).cluster).toEqual(cluster);
});

test('/etc/pve alone gives nodes, guests and sizes, and says what it assumes', () => {
  const members = {
    nodename: 'a',
    version: 4,
    nodelist: { a: { online: 1 }, b: { online: 1 }, c: { online: 0 } },
  };
  expect(read({ ...ETC_PVE, '.members': JSON.stringify(members) }, {})).toMatchObject({
    nodes: [{ state: 'online' }, { state: 'online' }, { state: 'offline' }],
    resources: [
      { name: 'db', node: 'a', cpus: 4, memory: 2 ** 31, running: true },
      { node: 'b' },
      { name: 'proxy' },
    ],
    findings: [{ code: 'assumed-running' }],
  });
});

test('storage.cfg and pveversion are known under any name, and /cluster/resources stands in for the first', () => {
  expect(read({ x: ETC_PVE['storage.cfg'], y: `${PVEVERSION}\nvm: 100\n` })).toMatchObject({
    infrastructure: { storages: { length: 6 } },
    options: { release: '5.0.4' },
    findings: [],
  });
  const row = (node) => ({ type: 'storage', storage: 'tank', node, plugintype: 'zfspool', shared: 0 });
  const listed = { ...pick(ETC_PVE, [VM]), storages: JSON.stringify([row('b'), row('a')]) };
  expect(
    read({ ...listed, resources: 'vm: 100\n', inventory: BASE.inventory }, {}).infrastructure.storages,
  ).toEqual([{ id: 'tank', shared: false, nodes: ['a', 'b'], replicable: true }]);
});

describe('replication', () => {
  const replicas = (job, state?) =>
    equipped({
      'replication.cfg': `local: 100-0\n${job}\n`,
      'nodes/a/replication.json': JSON.stringify(state ? [{ id: '100-0', ...state }] : []),
    }).resources[0].hardware.replicas;

  test('a job that has never synced gives no replica', () => {
    expect(replicas('\ttarget b', { last_sync: 0, fail_count: 9 })).toEqual([]);
  });

  test('a disabled job gives a stale one', () => {
    expect(replicas('\ttarget b\n\tdisable')).toMatchObject([{ node: 'b', stale: { lastSync: null } }]);
  });

  test('a job whose guest is now on its target runs the other way', () => {
    expect(replicas('\ttarget a\n\tsource c')).toMatchObject([{ node: 'c' }]);
  });

  test.each([
    ['*/5', 300],
    ['*:0/30', 1800],
    ['0,10', 3000],
    ['*/2:00', 7200],
    ['2,22:30', 20 * 3600],
    ['hourly', 3600],
    ['sun 01:00', 7 * 86400],
    ['sat,sun', 6 * 86400],
    ['monthly', null],
    ['*-*-01 02:00', null],
    ['*/0', null],
  ])('%s runs at least every %s seconds', (schedule, seconds) => {
    expect(longestInterval(schedule)).toBe(seconds);
  });
});

describe("the API's replies", () => {
  const base = { '/cluster/resources': [guest(100, 'a'), node('a'), node('b')] };
  const facts = {
    '/nodes/a/qemu/100/config': { data: { cores: 2, scsi0: 'tank:vm-100-disk-0', hostpci0: 'mapping=gpu' } },
    '/storage': [{ storage: 'tank', type: 'zfspool', nodes: 'a,b', shared: 0 }],
    '/cluster/replication': [{ id: '100-0', type: 'local', guest: 100, target: 'b' }],
    '/cluster/mapping/pci': [{ id: 'gpu', map: ['node=a,path=0000:01:00.0'] }],
    '/nodes/a/network': REPLIES['/nodes/a/network'],
    '/nodes/a/apt/versions': [{ Package: 'pve-ha-manager', OldVersion: '4.0.7', Version: '5.2.0' }],
  };
  const { cluster } = importReplies({ ...base, ...facts });

  test('give what the files do', () => {
    const files = {
      inventory: JSON.stringify(base['/cluster/resources']),
      [VM]: 'cores: 2\nhostpci0: mapping=gpu\nscsi0: tank:vm-100-disk-0\n',
      'storage.cfg': 'zfspool: tank\n\tnodes a,b\n',
      'replication.cfg': 'local: 100-0\n\ttarget b\n',
      'mapping/pci.cfg': 'gpu\n\tmap node=a,path=0000:01:00.0\n',
      ...pick(EQUIPPED, ['nodes/a/network.json']),
      versions: 'pve-ha-manager: 4.0.7\n',
    };
    expect(cluster).toEqual(importFiles(files).cluster);
  });

  test('may come later, and what is not read again is kept', () => {
    expect(withFactReplies(importReplies(base).cluster, facts).cluster).toEqual(cluster);
    expect(importReplies(base, cluster).cluster).toEqual(cluster);
  });

  test('a quorum device that is not connected keeps its expected votes', () => {
    const device = { '/cluster/config/qdevice': { State: 'Connect failed', Algorithm: 'LMS' } };
    expect(importReplies({ ...base, ...device })).toMatchObject({
      cluster: { options: { 'quorum-device-votes': 1, 'quorum-device-connected': false } },
      findings: [{ code: 'quorum-device-down' }],
    });
  });
});
