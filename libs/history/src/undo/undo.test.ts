import { COLLECTIONS, itemsOf, keyOf } from '@berth/model';
import {
  location,
  move,
  proxmoxChange,
  proxmoxCluster,
  putRule,
  seeded,
  separate,
  smallProxmoxCluster,
} from '@berth/testing';
import { mapValues, omit } from 'es-toolkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { undo, write, writeIfAllowed } from '../../test/support';
import { invert } from './undo';

/** All that an administrator sets, whatever its order, without where things run. */
function settingsOf(cluster) {
  const clean = (item) => ({
    ...omit(item, ['node', 'running', 'status', 'fenced', 'usedCpus', 'usedMemory', 'lastMode']),
    ...(item.resources && { resources: item.resources.toSorted() }),
  });
  const byKey = (name) =>
    Object.fromEntries(itemsOf(cluster, name).map((item) => [keyOf(item), clean(item)]));
  return [cluster.options, ...COLLECTIONS.map(byKey)];
}

const cluster = proxmoxCluster({
  on: { pve1: ['vm:100', 'vm:101'], pve2: ['vm:102'], pve3: [] },
  rules: [location('home', ['vm:100'], { pve1: 2, pve2: 1 })],
});
const addMember = (resource) => ({ op: 'add-rule-member', id: 'home', resource });
const setVm = (settings) => ({ op: 'set-resource', resource: 'vm:102', settings });

const anyChange = (start) =>
  fc.oneof(
    proxmoxChange(start),
    fc.constantFrom(
      { op: 'migrate-groups' },
      { op: 'delete-rule', id: 'rule0' },
      { op: 'delete-resource', resource: 'vm:98' },
      { op: 'add-resource', resource: { id: 'vm:900' } },
      { op: 'add-resource', resource: { id: 'vm:901', node: 'pve2', comment: 'new' } },
      { op: 'add-node', node: { name: 'pve9' } },
      { op: 'set-node-attribute', node: 'pve1', name: 'rack', value: 'a' },
      { op: 'set-resource', resource: 'vm:99', settings: { comment: 'edited', maxRestart: 4 } },
      { op: 'set-resource', resource: 'vm:99', settings: { group: 'group1' } },
      { op: 'put-group', group: { id: 'group0', nodes: { pve3: 1 }, restricted: false, nofailback: true } },
      { op: 'set-options', options: { scheduler: 'static' } },
      { op: 'set-options', options: { 'guests-run-anywhere': true, release: '5.0.4' } },
      { op: 'shut-down-node', node: 'pve1', reboot: true },
    ),
  );

test('undoing the last write restores every setting, unless a note says what it cannot', () => {
  const writes = fc
    .boolean()
    .chain((withGroups) => smallProxmoxCluster({ withGroups }))
    .chain((start) =>
      fc.tuple(fc.constant(start), fc.array(anyChange(start), { minLength: 1, maxLength: 3 })),
    );
  fc.assert(
    fc.property(writes, ([start, changes]) => {
      const written = writeIfAllowed(start, changes);
      const undone = undo(written.entry, written.after);
      expect(undone.clashes).toEqual([]);
      expect(undone.refusedEdits).toEqual([]);
      if (undone.notes.length === 0) expect(settingsOf(undone.cluster)).toEqual(settingsOf(start));
    }),
    seeded(300),
  );
});

test('a later edit of another member or field is kept, and is no conflict', () => {
  const first = write(cluster, addMember('vm:101'), setVm({ comment: 'first' }));
  const second = write(first.after, addMember('vm:102'), setVm({ maxRestart: 5 }));
  const undone = undo(first.entry, second.after);
  expect(undone.clashes).toEqual([]);
  expect(undone.cluster.rules[0].resources).toEqual(['vm:100', 'vm:102']);
  expect(undone.cluster.resources[2]).toMatchObject({ maxRestart: 5 });
  expect(undone.cluster.resources[2]).not.toHaveProperty('comment');
});

test('a later edit of the same field is a conflict', () => {
  const first = write(cluster, setVm({ maxRestart: 2 }));
  const undone = undo(first.entry, write(first.after, setVm({ maxRestart: 3 })).after);
  expect(undone.clashes).toMatchObject([{ key: 'vm:102', message: expect.stringContaining('maxRestart') }]);
  expect(undone.steps).toEqual([{ changes: [setVm({ maxRestart: 1 })] }]);
});

test('a rule that was deleted since stays deleted', () => {
  const first = write(cluster, addMember('vm:101'));
  const undone = undo(first.entry, write(first.after, { op: 'delete-rule', id: 'home' }).after);
  expect(undone).toMatchObject({ steps: [], clashes: [{ key: 'home' }] });
});

test('deleting a resource again names the later rules that use it', () => {
  const first = write(cluster, { op: 'add-resource', resource: { id: 'vm:200', node: 'pve3' } });
  const undone = undo(first.entry, write(first.after, putRule(separate('apart', 'vm:102', 'vm:200'))).after);
  expect(undone.clashes).toMatchObject([{ collection: 'rules', key: 'apart' }]);
});

test('a rule comes back without a member that is gone, and says so', () => {
  const first = write(write(cluster, addMember('vm:101')).after, { op: 'delete-rule', id: 'home' });
  const undone = undo(first.entry, write(first.after, { op: 'delete-resource', resource: 'vm:101' }).after);
  expect(undone.cluster.rules[0].resources).toEqual(['vm:100']);
  expect(undone.notes).toEqual([expect.stringContaining('vm:101')]);
});

test('a manual move is taken back', () => {
  const { entry, after } = write(cluster, move('vm:102', 'pve3'));
  expect(invert(entry, after).steps).toEqual([{ changes: [move('vm:102', 'pve2')] }]);
});

test('a guest outside HA that was moved and stopped is taken back, and started', () => {
  const start = write(cluster, { op: 'delete-resource', resource: 'vm:102' }).after;
  const { entry, after } = write(
    start,
    { op: 'move-guest', id: 'vm:102', node: 'pve3' },
    { op: 'set-guest-state', id: 'vm:102', state: 'stopped' },
  );
  expect(after.guests).toMatchObject([{ node: 'pve3', running: false }]);
  expect(undo(entry, after).cluster.guests).toMatchObject([{ node: 'pve2', running: true }]);
});

test('an entry from before an option existed leaves that option alone', () => {
  const { entry, after } = write(cluster, { op: 'set-options', options: { scheduler: 'static' } });
  const options = mapValues(entry.diff.options, (version) => omit(version, ['disarm', 'release']));
  const now = { ...after, options: { ...after.options, release: '5.0.4' } };
  expect(invert({ ...entry, diff: { ...entry.diff, options } }, now).steps).toEqual([
    { changes: [{ op: 'set-options', options: { scheduler: 'basic' } }] },
  ]);
});
