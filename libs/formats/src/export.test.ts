import { simulate } from '@berth/engine';
import { location, NOW, proxmoxCluster, separate } from '@berth/testing';
import { expect, test } from 'vitest';
import { exportFiles, importFiles } from '.';

const on = { a: ['vm:100', 'ct:101'], b: ['vm:102'], c: [] };
const home = location('home', ['vm:100', 'ct:101'], { b: 0, a: 2 }, { strict: true });

test('release 9 gets its rules as Proxmox writes them', () => {
  const rules = [
    { ...home, comment: 'é: 5%\nnext', enabled: false, unknownKeys: { later: 'x' } },
    separate('apart', 'vm:100', 'vm:102'),
  ];
  expect(exportFiles(proxmoxCluster({ on, rules })).files['rules.cfg']).toBe(
    'node-affinity: home\n\tcomment %C3%A9%3A 5%25%0Anext\n\tdisable\n\tnodes a:2,b\n\tresources vm:100,ct:101\n\tstrict 1\n\tlater x\n\n' +
      'resource-affinity: apart\n\taffinity negative\n\tresources vm:100,vm:102\n\n',
  );
});

test('suspended rules are left out and named, and the flag is never written', () => {
  const { files, notes } = exportFiles(
    proxmoxCluster({ on, rules: [home], options: { 'use-location-rules': false } }),
  );
  expect(files['rules.cfg']).toBe('');
  expect(notes[0]).toBe('Left out, since use-location-rules is off: home.');
  expect(JSON.stringify(files)).not.toContain('use-location-rules');
});

test('fragments never bear the name of the file that they are part of', () => {
  const options = { scheduler: 'static', 'auto-rebalance-margin': 5, 'quorum-device-votes': 1 };
  const { files, notes } = exportFiles(proxmoxCluster({ on, options }));
  expect(Object.keys(files)).toEqual([
    'resources.cfg',
    'rules.cfg',
    'datacenter.fragment.cfg',
    'corosync.fragment.conf',
    'cluster-resources.json',
    'manager-status.json',
    'hardware.json',
  ]);
  expect(files['datacenter.fragment.cfg']).toContain(
    '\ncrs: ha=static,ha-auto-rebalance-margin=5,ha-auto-rebalance=0\n',
  );
  expect(notes.filter((note) => note.includes('never replace'))).toHaveLength(2);
});

test('release 8 gets a group for each failback setting, and a note of all that it lacks', () => {
  const cluster = proxmoxCluster({
    on,
    resources: { 'ct:101': { failback: false, autoRebalance: false } },
    rules: [
      home,
      location('ha-group-off-c', ['vm:102'], { c: 0 }, { affinity: 'negative' }),
      separate('apart', 'vm:100', 'vm:102'),
    ],
    options: { scheduler: 'dynamic', 'auto-rebalance': true },
  });
  const { files, notes } = exportFiles(cluster, { release: 8 });
  expect(files['rules.cfg']).toBeUndefined();
  expect(files['groups.cfg']).toBe(
    'group: home\n\tnodes a:2,b\n\trestricted 1\n\n' +
      'group: home-nofailback\n\tnodes a:2,b\n\tnofailback 1\n\trestricted 1\n\n' +
      'group: off-c\n\tnodes a,b\n\n',
  );
  expect(files['resources.cfg']).toContain('ct: 101\n\tgroup home-nofailback\n\tstate started\n');
  expect(files['datacenter.fragment.cfg']).toContain('\ncrs: ha=static\n');
  expect(notes.join('\n')).toMatch(
    /no colocation rules: apart.*auto-rebalance 0.*ct:101.*automatic rebalancing.*no dynamic/s,
  );
});

test('a dropped rule does not come into force as a group', () => {
  const cluster = proxmoxCluster({ on, rules: [home, separate('apart', 'vm:100', 'vm:102')] });
  const { droppedRules } = simulate(cluster, NOW).standing();
  const { files, notes } = exportFiles(cluster, { release: 8, droppedRules });
  expect(importFiles(files).cluster.groups).toEqual([]);
  expect(notes[0]).toMatch(/dropped.*: home\./);
});

test('a cluster imported without its .cfg files gives none to put on the cluster', () => {
  const { cluster } = importFiles({ status: 'lrm a (active, today)\nservice vm:100 (a, started)\n' });
  const { files, notes } = exportFiles(cluster);
  expect(Object.keys(files).filter((name) => name.endsWith('.cfg'))).toEqual([
    'resources.guessed.cfg',
    'rules.guessed.cfg',
  ]);
  expect(notes.join()).not.toContain('/etc/pve/ha');
  expect(importFiles(files).cluster).toEqual(cluster);
});
