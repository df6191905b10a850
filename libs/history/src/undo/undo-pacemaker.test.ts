import { readFileSync } from 'node:fs';
import { importFiles } from '@berth/formats';
import { keyOf } from '@berth/model';
import { seeded } from '@berth/testing';
import { keyBy, omit } from 'es-toolkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { undo, write, writeIfAllowed } from '../../test/support';
import { memberIds } from '../entry-content';

const agent = { class: 'systemd', type: 'worker' };
const add = (id, more = {}) => ({ op: 'add-resource', resource: { id, kind: 'primitive', agent, ...more } });
const addHolder = (id, kind) => ({ op: 'add-resource', resource: { id, kind } });
const set = (resource, settings) => ({ op: 'set-resource', resource, settings });
const remove = (resource) => ({ op: 'delete-resource', resource });

const cib = readFileSync(new URL('../../../../examples/pacemaker-database/cib.xml', import.meta.url), 'utf8');
const { after: cluster } = write(
  importFiles({ 'cib.xml': cib }).cluster,
  add('cache', { parent: 'web' }),
  addHolder('spare', 'group'),
  { op: 'set-options', options: { tags: { jobs: ['backup'] } } },
  {
    op: 'put-rule',
    rule: { id: 'jobs-home', type: 'scored-location', resource: 'jobs', node: 'db3', score: 5 },
  },
);

/** All that an administrator sets, but for agent parameters and the ids of XML blocks. */
function settingsOf(cluster) {
  const clean = (item) =>
    omit(item, ['status', 'history', 'promotionScores', 'parameters', 'blocks', 'cibId']);
  const items = [cluster.nodes, cluster.resources, cluster.rules].map((list) =>
    keyBy(list.map(clean), keyOf),
  );
  return [clean(cluster.options), ...items, memberIds(cluster)];
}

const resource = fc.constantFrom(...cluster.resources.map(keyOf), 'new', 'new-group');
const node = fc.constantFrom('db1', 'db2', 'db3');
const parent = fc.constantFrom('web', 'spare', 'new-group', 'new-clone', null);
const op = (op, fields) => fc.record({ op: fc.constant(op), ...fields });

const anyChange = fc.oneof(
  op('set-node-state', { node, state: fc.constantFrom('online', 'maintenance', 'offline') }),
  op('delete-node', { node }),
  op('set-resource-state', { resource, state: fc.constantFrom('started', 'stopped', 'ignored') }),
  op('move-resource', { resource, node }),
  op('delete-rule', { id: fc.constantFrom(...cluster.rules.map(keyOf)) }),
  resource.map(remove),
  fc.tuple(resource, parent).map(([id, parent]) => set(id, { parent })),
  parent.map((parent) => add('new', { parent })),
  fc.constantFrom(
    addHolder('new-group', 'group'),
    addHolder('new-clone', 'clone'),
    set('reports', { comment: 'edited', meta: { priority: '5' }, utilization: {} }),
    set('nginx', { agent, operations: [] }),
    { op: 'add-node', node: { name: 'db4' } },
    { op: 'set-node-attribute', node: 'db1', name: 'site', value: null },
    { op: 'set-options', options: { resourceDefaults: {}, tickets: { east: 'granted' } } },
  ),
);

test('undoing the last write restores every setting, and the order of members', () => {
  fc.assert(
    fc.property(fc.array(anyChange, { minLength: 1, maxLength: 4 }), (changes) => {
      const { entry, after } = writeIfAllowed(cluster, changes);
      const undone = undo(entry, after);
      expect(undone.clashes).toEqual([]);
      expect(settingsOf(undone.cluster)).toEqual(settingsOf(cluster));
    }),
    seeded(200),
  );
});

test('a member that joined a new group later outlives the undo of that group', () => {
  const first = write(cluster, addHolder('batch', 'group'), add('first', { parent: 'batch' }));
  const undone = undo(first.entry, write(first.after, add('second', { parent: 'batch' })).after);
  expect(undone.clashes).toMatchObject([{ key: 'batch', message: expect.stringContaining('second') }]);
  expect(undone.cluster.resources.map(keyOf)).toEqual([...cluster.resources.map(keyOf), 'second']);
});

test('a deleted member comes back in its place, and the note names the parameters to set again', () => {
  const { entry, after } = write(cluster, remove('web-address'));
  const undone = undo(entry, after);
  expect(memberIds(undone.cluster).get('web')).toEqual(['web-address', 'nginx', 'cache']);
  expect(undone.notes).toEqual([expect.stringContaining('Set ip of web-address again')]);
});

test('hidden values that an undo cannot bring back are named, and never stored as masks', () => {
  const start = write(
    cluster,
    set('backup', { meta: { password: 'one', note: 'x' }, parameters: { key: 'a' } }),
  ).after;
  const { entry, after } = write(start, set('backup', { meta: {}, parameters: { key: 'b', more: 'c' } }));
  const undone = undo(entry, after);
  expect(undone.notes).toEqual([
    expect.stringContaining('leaves key and more of backup unchanged'),
    expect.stringMatching(/Set password.* of backup again/),
  ]);
  expect(undone.cluster.resources.find(({ id }) => id === 'backup').meta).not.toHaveProperty('password');
});
