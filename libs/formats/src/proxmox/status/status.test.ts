import { describe, expect, test } from 'vitest';
import { BASE, guest, node, read } from '../../../test/samples';

const TIME = 'Tue Nov 10 06:33:47 2026';

describe('"ha-manager status"', () => {
  const dynamic = `quorum OK
master a (active, ${TIME}) - dynamic load CRS (load imbalance: 2.9%)
fencing armed (CRM watchdog active)
lrm a (active, watchdog active, ${TIME})
`;

  test('names the scheduler, unless datacenter.cfg does', () => {
    expect(read({ dynamic })).toMatchObject({
      options: { scheduler: 'dynamic', disarm: 'off' },
      findings: [],
    });
    expect(read({ dynamic, 'datacenter.cfg': 'crs: ha=static\n' }).options.scheduler).toBe('static');
  });

  test.each([
    ['freeze', 'freeze'],
    ['ignore', 'started'],
  ])('of a cluster disarmed with %s', (mode, phase) => {
    const status = `quorum OK
master a (active, ${TIME}) - disarmed, resource mode: ${mode} - static load CRS
fencing disarmed, resource mode: ${mode} (CRM watchdog released)
lrm a (disarm mode, watchdog released, ${TIME})
service vm:100 (a, ${mode})
`;
    expect(read({ status }, {})).toMatchObject({
      options: { scheduler: 'static', disarm: mode },
      nodes: [{ state: 'online' }],
      resources: [{ state: 'started', running: true, status: { phase } }],
    });
  });

  const annotated = `ha-manager status

quorum OK
lrm a (old timestamp - dead?, ${TIME}) # stopped by an installer
lrm b (active, ${TIME})
service vm:101 (b, started`;

  test('as someone pasted it loses no line', () => {
    const { nodes, resources, findings } = read({ annotated }, {});
    expect(nodes).toMatchObject([{ name: 'a', state: 'offline' }, { name: 'b' }]);
    expect(resources).toMatchObject([{ id: 'vm:101', running: true }]);
    expect(findings.map(({ code }) => code)).toEqual(expect.arrayContaining(['cut-off', 'incomplete-node']));
  });

  test.each([
    ['in colour', (text) => text.replace(/.+/g, '\x1b[32m$&\x1b[0m')],
    ['from a web page', (text) => text.replaceAll(' ', '\u00a0')],
  ])('%s reads the same', (_, mangle) => {
    expect(read({ status: mangle(dynamic) })).toEqual(read({ status: dynamic }));
  });

  test('shows a stopped local manager on a node that is up', () => {
    expect(read({ annotated }).nodes[0]).toMatchObject({
      state: 'online',
      localManagerStopped: true,
      lastMode: 'restart',
    });
  });
});

describe("the manager's status", () => {
  const nodeWith = (seen, local, listed = 'online') => {
    const manager_status = { node_status: { a: seen }, timestamp: 1000 };
    const { state, localManagerStopped, lastMode } = read({
      inventory: JSON.stringify([node('a', { status: listed })]),
      status: JSON.stringify({ manager_status, lrm_status: { a: local } }),
    }).nodes[0];
    return [state, localManagerStopped, lastMode];
  };

  test.each([
    ['online', { mode: 'active', timestamp: 990 }, 'online', ['online', undefined, undefined]],
    ['online', { mode: 'restart', timestamp: 5 }, 'online', ['online', true, 'restart']],
    ['online', { mode: 'active', timestamp: 5 }, 'online', ['online', true, undefined]],
    ['online', { mode: 'maintenance', timestamp: 1000 }, 'online', ['maintenance', undefined, undefined]],
    ['unknown', { mode: 'restart', timestamp: 5 }, 'offline', ['offline', undefined, 'restart']],
    ['maintenance', { mode: 'maintenance', timestamp: 5 }, 'offline', ['offline', undefined, 'maintenance']],
    ['unknown', { mode: 'maintenance', timestamp: 5 }, 'offline', ['offline', undefined, undefined]],
  ])('a node seen as %s whose local manager says %j', (seen, local, listed, expected) => {
    expect(nodeWith(seen, local, listed)).toEqual(expected);
  });

  test('as /etc/pve holds it', () => {
    const { options, nodes } = read({
      'ha/manager_status': JSON.stringify({ node_status: {}, timestamp: 1000, disarm: { mode: 'ignore' } }),
      'nodes/b/lrm_status': JSON.stringify({ mode: 'restart', timestamp: 5 }),
    });
    expect(options.disarm).toBe('ignore');
    expect(nodes.map((node) => node.localManagerStopped)).toEqual([undefined, true, undefined]);
  });
});

test('a paused VM runs, but is marked as adding no load', () => {
  const inventory = JSON.stringify([guest(100, 'a', { status: 'paused' }), guest(101, 'a'), node('a')]);
  expect(read({ ...BASE, inventory }).resources.map(({ running, paused }) => [running, paused])).toEqual([
    [true, true],
    [true, undefined],
  ]);
});
