import { simulate } from '@berth/engine';
import {
  fail,
  failStart,
  location,
  maintain,
  move,
  NOW,
  proxmoxCluster,
  proxmoxHistory,
  putRule,
  request,
  restore,
  seeded,
  shutDown,
} from '@berth/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { changesOf, savedSteps, simulatedChanges, supersededIn } from './changes';
import { describeChanges } from './describe';

const mergeChanges = (step, added) => [
  ...step.filter((one) => !supersededIn(step, added).has(one)),
  ...added,
];

describe('merging', () => {
  test('a later edit of the same thing replaces the earlier one', () => {
    const [first, second] = [{ pve1: 0 }, { pve2: 0 }].map((nodes) =>
      putRule(location('home', ['vm:100'], nodes)),
    );
    expect(mergeChanges([first, move('vm:101', 'pve1')], [second, move('vm:101', 'pve2')])).toEqual([
      second,
      move('vm:101', 'pve2'),
    ]);
  });

  test('a change that a later one needs is kept', () => {
    const flag = (on) => ({ op: 'set-options', options: { 'use-location-rules': on } });
    const rule = putRule(location('home', ['vm:100'], { pve1: 0 }));
    const member = { op: 'add-rule-member', id: 'home', resource: 'vm:101' };
    expect(mergeChanges([flag(true), rule], [flag(false)])).toHaveLength(3);
    expect(mergeChanges([rule, member], [rule])).toHaveLength(3);
    const tags = (all) => ({ op: 'set-options', options: { tags: all } });
    expect(mergeChanges([tags({ a: ['db'] }), rule], [tags({ a: ['db'], b: ['web'] })])).toHaveLength(3);
  });

  test('it configures the cluster as making every change in turn would', () => {
    const configured = (cluster, changes) => {
      const { nodes, resources, rules } = simulate(cluster).step(changes, { now: NOW }).next.cluster;
      return [nodes.map(({ state }) => state), resources.map(({ state }) => state), new Set(rules)];
    };
    fc.assert(
      fc.property(proxmoxHistory(), ({ cluster, steps }) => {
        const merged = changesOf(steps).reduce((changes, change) => mergeChanges(changes, [change]), []);
        expect(configured(cluster, merged)).toEqual(configured(cluster, changesOf(steps)));
      }),
      seeded(),
    );
  });
});

describe('what Apply saves', () => {
  const cluster = proxmoxCluster({
    on: { pve1: ['vm:100'], pve2: [], pve3: [] },
    nodes: { pve3: { state: 'offline' } },
  });
  const saved = (connected, ...changes) => {
    const steps = changes.map((change) => ({ changes: [change] }));
    return changesOf(savedSteps(steps, simulatedChanges(steps, { connected, cluster })));
  };

  test('no failure, and no return from one', () => {
    expect(saved(false, fail('pve1'), failStart('vm:100', 'pve2'), restore('pve1'))).toEqual([]);
  });

  test('no shutdown, which Berth cannot carry out', () => {
    expect(saved(false, shutDown('pve1', true), restore('pve1'))).toEqual([]);
  });

  test('maintenance and its end, also with a reboot between them', () => {
    expect(saved(false, maintain('pve1'), shutDown('pve1', true), restore('pve1'))).toHaveLength(2);
    expect(saved(false, maintain('pve1'), restore('pve1'))).toEqual([maintain('pve1'), restore('pve1')]);
  });

  test('the return of a node that is stored as offline, unless the cluster is a live one', () => {
    expect(saved(false, restore('pve3'))).toEqual([restore('pve3')]);
    expect(saved(true, restore('pve3'))).toEqual([]);
  });
});

test('a bulk edit reads as one line', () => {
  const stops = ['vm:100', 'vm:101', 'vm:102', 'vm:103'].map((id) => request(id, 'stopped'));
  expect(describeChanges([...stops, maintain('pve1')], 'pacemaker').map(({ text }) => text)).toEqual([
    'Set vm:100, vm:101 and 2 more to stopped',
    'pve1 goes into standby',
  ]);
});
