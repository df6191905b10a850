import { simulate } from '@berth/engine';
import { NOW } from '@berth/testing';
import { describe, expect, test } from 'vitest';
import { exportFiles, importFiles, importReplies } from '..';
import { BASE, guest, HOME, node, read, ROWS } from '../../test/samples';

describe('the list of nodes and guests', () => {
  test('gives sizes, use and overhead, and leaves out templates and storages', () => {
    const inventory = JSON.stringify({
      data: [
        guest(100, 'a', { name: 'db', tags: 'x;y', pool: 'shop', cpu: 0.25, mem: '60' }),
        guest(200, 'a', { type: 'lxc', status: 'stopped' }),
        guest(900, 'a', { template: 1 }),
        { type: 'storage', node: 'a' },
        node('a', { cpu: 0.25, mem: 100 }),
      ],
    });
    expect(read({ inventory, resources: 'vm: 100\n' })).toMatchObject({
      nodes: [{ name: 'a', cpus: 8, memory: 1000, overheadCpus: 1.5, overheadMemory: 40 }],
      resources: [
        {
          name: 'db',
          tags: ['x', 'y'],
          pool: 'shop',
          usedCpus: 0.5,
          usedMemory: 60,
          status: { phase: 'started', confirmed: true },
        },
      ],
      guests: [{ id: 'ct:200', running: false }],
    });
  });

  test('a dead node has unknown sizes, and its guests are down whatever the list says', () => {
    const inventory = JSON.stringify([
      guest(100, 'a'),
      { type: 'qemu', vmid: 101, node: 'a', status: 'unknown' },
      { type: 'node', node: 'a', status: 'offline' },
    ]);
    expect(read({ inventory })).toMatchObject({
      nodes: [{ state: 'offline', cpus: null, memory: null }],
      resources: [{ running: false }, { running: false, memory: null }],
    });
  });

  test('a resource whose guest is gone is kept, with a warning', () => {
    expect(read({ resources: 'vm: 555\n' })).toMatchObject({
      resources: [{ running: false }],
      places: ['assumed-placement resources:1'],
    });
  });

  test('without resources.cfg, the list still tells what is under HA', () => {
    const inventory = JSON.stringify([guest(100, 'a', { hastate: 'ignored' }), guest(101, 'a'), node('a')]);
    expect(read({ inventory }, {})).toMatchObject({
      resources: [{ id: 'vm:100', state: 'ignored', status: null }],
      findings: [{ code: 'assumed-resources' }],
    });
  });

  test('an assumed place stays a guess in every preview, and through an export', () => {
    const { cluster } = importFiles({ resources: BASE.resources });
    expect(simulate(cluster, NOW).step([], { now: NOW }).outcome.unsupported).toMatchObject([
      { code: 'assumed-placement', resources: ['vm:100', 'vm:101'] },
    ]);
    expect(importFiles(exportFiles(cluster).files).cluster).toEqual(cluster);
  });

  test('without the list, nodes and places are assumed, and findings say so', () => {
    expect(read({ f: HOME, resources: BASE.resources }, {})).toMatchObject({
      nodes: [{ name: 'a' }, { name: 'b' }],
      resources: [{ node: 'a' }, { node: 'b' }],
      findings: [{ code: 'assumed-nodes' }, { code: 'assumed-placement' }],
    });
  });
});

describe("the manager's status", () => {
  const withStatus = (service, more = {}) =>
    read({
      s: JSON.stringify({
        manager_status: { service_status: { 'vm:100': { node: 'a', ...service } }, ...more },
      }),
    });

  test('gives maintenance, and moves in flight', () => {
    const { nodes, resources } = withStatus(
      { state: 'migrate', target: 'c', maintenance_node: 'a', failed_nodes: ['b'] },
      {
        node_status: { a: 'maintenance', b: 'online', c: 'online', old: 'gone' },
        node_request: { b: { maintenance: 1 }, c: {} },
      },
    );
    expect(nodes.map(({ state }) => state)).toEqual(['maintenance', 'maintenance', 'online']);
    expect(resources[0].status).toEqual({
      phase: 'migrate',
      confirmed: false,
      target: 'c',
      maintenanceNode: 'a',
      failedNodes: ['b'],
    });
  });

  test.each([
    ['fence', 'recovery', []],
    ['error', 'error', []],
    ['freeze', 'freeze', []],
    ['migrate', 'started', ['unsettled-resource s:1']],
  ])('%s becomes %s', (state, phase, places) => {
    expect(withStatus({ state })).toMatchObject({ resources: [{ status: { phase } }, {}], places });
  });

  test('outranks the guest list on where a resource is', () => {
    expect(withStatus({ state: 'started', node: 'c' })).toMatchObject({
      resources: [{ node: 'c' }, {}],
      places: ['different-moments s:1'],
    });
  });

  test('pasted "ha-manager status" gives nodes and places', () => {
    const s = `root@a:~# ha-manager status
quorum OK
master a (active, Fri Jan  1 12:00:00 2027)
fencing armed (CRM watchdog active)
lrm a (active, watchdog active, Fri Jan  1 12:00:00 2027)
lrm b (maintenance mode, Fri Jan  1 12:00:00 2027)
lrm c (old timestamp - dead?, Fri Jan  1 11:00:00 2027)
service vm:100 (a, started)
service vm:101 (c, fence)
`;
    expect(read({ s, resources: BASE.resources }, {})).toMatchObject({
      nodes: [{ state: 'online' }, { state: 'maintenance' }, { state: 'offline' }],
      resources: [
        { node: 'a', running: true },
        { node: 'c', running: false, status: { phase: 'recovery' } },
      ],
      findings: [{ code: 'pasted-line' }, { code: 'incomplete-node' }, { code: 'assumed-guests' }],
    });
  });
});

describe('corosync.conf', () => {
  const nodelist = `nodelist {\n${['a', 'b', 'c'].map((name, i) => `  node {\n    name: ${name}\n    quorum_votes: ${i + 1}\n  }\n`).join('')}}\n`;
  const withQuorum = (body) =>
    read({ c: `logging {\n  debug: off\n}\n\n${nodelist}\nquorum {\n${body}\n}\n` });

  test('gives the votes', () => {
    expect(withQuorum('two_node: 1')).toMatchObject({
      nodes: [{ votes: 1 }, { votes: 2 }, { votes: 3 }],
      options: { 'two-node': true, 'quorum-device-votes': 0 },
      findings: [],
    });
  });

  test.each([
    ['votes: 3', 3],
    ['net {\nalgorithm: ffsplit\n}', 1],
    ['net {\nalgorithm: lms\n}', 2],
  ])('a quorum device, case %#', (body, votes) => {
    expect(withQuorum(`device {\n${body}\n}`).options['quorum-device-votes']).toBe(votes);
  });

  test('says what Berth does not model', () => {
    expect(withQuorum('last_man_standing: 1').places).toEqual(['quorum-setting c:21']);
  });
});

test("the API's replies give the same cluster as the files", () => {
  const { cluster, findings } = importReplies({
    inventory: { data: ROWS },
    status: [
      { type: 'cluster', quorate: 1 },
      { type: 'node', name: 'a', online: 1 },
    ],
    options: { crs: { ha: 'static' }, keyboard: 'de' },
    groups: [{ type: 'group', group: 'old', nodes: 'a', digest: 'f00' }],
    resources: [
      { type: 'vm', sid: 'vm:100', digest: 'f00' },
      { type: 'vm', sid: 'vm:101', group: 'old', max_restart: 2 },
    ],
    rules: [
      { type: 'node-affinity', rule: 'home', nodes: 'a:2,b', resources: 'vm:100', strict: 1, order: 1 },
      { type: 'node-affinity', rule: 'ha-group-old', nodes: 'a', resources: 'vm:101' },
    ],
  });
  const text = `${HOME}\ngroup: old\n\tnodes a\n\nvm: 100\n\nvm: 101\n\tgroup old\n\tmax_restart 2\n\ncrs: ha=static\n`;
  expect({ cluster, findings }).toEqual(importFiles({ text, inventory: BASE.inventory }));
});
