import { MASK } from '@berth/model';
import { location, pcmk, proxmoxCluster, putRule, seeded, separate, setOptions } from '@berth/testing';
import { omit, union } from 'es-toolkit';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applied, draftOn, example, stepsIn, tabStorage, written } from '../../test/drafting';
import { decodeDraft, encodeDraft } from './link';

const proxmox = proxmoxCluster({
  on: { pve1: ['vm:100', 'vm:101'], pve2: ['vm:102'], pve3: [] },
  rules: [location('home', ['vm:100', 'vm:102'], { pve1: 1, pve2: 1 })],
});
const pacemaker = example('pacemaker-database');

const find = (items, id) => items.find((item) => (item.id ?? item.name) === id);
const home = (cluster) => find(cluster.rules, 'home');
const editHome = (fields, cluster = proxmox) => putRule({ ...home(cluster), ...fields });
const conflictsIn = (store) => store.getState().conflicts;

// Each field as a form edits it: by sending the whole of what holds it, as the user sees that.
const inRule = (id, edit) => (cluster) =>
  putRule({ ...find(cluster.rules, id), ...edit(find(cluster.rules, id)) });
const ruleField = (id, name, value) => [
  inRule(id, () => ({ [name]: value })),
  (cluster) => find(cluster.rules, id)[name] === value,
];
const entryOf = (holder, send) => (field, name, value) => [
  (cluster) =>
    send({
      [field]: value ? { ...holder(cluster)[field], [name]: value } : omit(holder(cluster)[field], [name]),
    }),
  (cluster) => holder(cluster)[field][name] === value,
];
const nodeEntry = (node) =>
  entryOf(
    ({ nodes }) => find(nodes, node),
    (settings) => ({ op: 'set-node', node, settings }),
  );
const option = entryOf(({ options }) => options, setOptions);
const ofReports = entryOf(
  ({ resources }) => find(resources, 'reports'),
  (settings) => ({ op: 'set-resource', resource: 'reports', settings }),
);
const priority = entryOf(home, ({ nodes }) => ({ op: 'priorities', nodes }));
const withPriority = ([edit, holds]) => [
  (cluster) => editHome({ nodes: edit(cluster).nodes }, cluster),
  holds,
];

const FIELDS = {
  proxmox: [
    ruleField('home', 'comment', 'edited'),
    ruleField('home', 'strict', true),
    ruleField('home', 'enabled', false),
    withPriority(priority('nodes', 'pve1', 7)),
    withPriority(priority('nodes', 'pve3', 2)),
    withPriority(priority('nodes', 'pve2', undefined)),
    [
      inRule('home', ({ resources }) => ({ resources: union(resources, ['vm:101']) })),
      (cluster) => home(cluster).resources.includes('vm:101'),
    ],
    [
      () => ({ op: 'remove-rule-member', id: 'home', resource: 'vm:102' }),
      (cluster) => !home(cluster).resources.includes('vm:102'),
    ],
    nodeEntry('pve1')('attributes', 'rack', 'A'),
    nodeEntry('pve1')('attributes', 'site', 'east'),
  ],
  pacemaker: [
    option('properties', 'maintenance-mode', 'true'),
    option('properties', 'no-quorum-policy', 'freeze'),
    option('properties', 'placement-strategy', undefined),
    option('resourceDefaults', 'priority', '5'),
    option('tickets', 'east', 'granted'),
    option('tickets', 'west', 'standby'),
    ofReports('meta', 'priority', '3'),
    ofReports('meta', 'failure-timeout', '60s'),
    ofReports('parameters', 'snapshot', MASK).with(0, (cluster) =>
      ofReports('parameters', 'snapshot', 'x')[0](cluster),
    ),
    ofReports('parameters', 'config', undefined),
    ruleField('web-home', 'score', 50),
    ruleField('web-home', 'node', 'db1'),
  ],
};

test.each([proxmox, pacemaker])('two users’ drafts on different fields both hold: $manager', (cluster) => {
  const edits = fc.shuffledSubarray(FIELDS[cluster.manager], { minLength: 2 });
  const habits = fc.infiniteStream(
    fc.record({ user: fc.nat(1), next: fc.constantFrom('add', 'add', 'later', 'apply') }),
  );
  fc.assert(
    fc.property(edits, habits, (fields, choices) => {
      let stored = cluster;
      const users = [draftOn(stored), draftOn(stored)];
      const apply = (user) => {
        expect(conflictsIn(user)).toEqual([]);
        stored = applied(user);
        user.applied(user.send('write'), { cluster: stored });
        for (const each of users) each.follow({ cluster: stored });
      };
      for (const [edit] of fields) {
        const { user, next } = choices.next().value;
        users[user].add([edit(applied(users[user]))]);
        if (next === 'later') users[user].addSteps([{ changes: [] }]);
        if (next === 'apply') apply(users[user]);
      }
      users.forEach(apply);
      expect(fields.map(([, holds]) => holds(stored))).not.toContain(false);
    }),
    seeded(40),
  );
});

describe('where both changed the same thing', () => {
  const clash = (mine, theirs) => {
    const store = draftOn(proxmox);
    store.add(mine);
    store.follow({ cluster: written(proxmox, theirs) });
    return store;
  };

  test.each([
    ['mine', 'A'],
    ['theirs', 'B'],
  ])('the field is shown, and choosing %s keeps the other edits of both', (side, comment) => {
    const store = clash(
      [editHome({ comment: 'A', strict: true })],
      [editHome({ comment: 'B', enabled: false })],
    );
    expect(conflictsIn(store)).toMatchObject([
      { kind: 'fields', collisions: [{ path: ['comment'], mine: 'A', theirs: 'B' }] },
    ]);
    store.settle(conflictsIn(store)[0], side);
    expect(conflictsIn(store)).toEqual([]);
    expect(home(applied(store))).toMatchObject({ comment, strict: true, enabled: false });
  });

  test.each([
    ['deleted', editHome({ comment: 'A' }), { op: 'delete-rule', id: 'home' }],
    ['changed', { op: 'delete-rule', id: 'home' }, editHome({ comment: 'B' })],
    ['changed', editHome({ strict: true }), putRule(separate('home', 'vm:100', 'vm:102'))],
  ])('an item that is %s as a whole is a conflict', (kind, mine, theirs) => {
    const store = clash([mine], [theirs]);
    expect(conflictsIn(store)).toMatchObject([{ kind, id: 'home' }]);
    store.settle(conflictsIn(store)[0], 'theirs');
    expect(stepsIn(store)).toEqual([[]]);
  });

  test('a new rule whose name is taken meanwhile can stand beside theirs', () => {
    const theirs = separate('new', 'vm:100', 'vm:102');
    const store = clash([putRule(location('new', ['vm:101'], { pve3: 0 }))], [putRule(theirs)]);
    expect(conflictsIn(store)).toMatchObject([{ kind: 'created' }]);
    store.renameRule('new', 'new-2');
    expect(conflictsIn(store)).toEqual([]);
    expect(applied(store).rules.slice(1)).toMatchObject([theirs, { id: 'new-2', resources: ['vm:101'] }]);
  });

  test('editing the item further does not hide the conflict', () => {
    const store = clash([editHome({ comment: 'A' })], [editHome({ comment: 'B' })]);
    store.add([editHome({ strict: true }, applied(store))]);
    store.settle(conflictsIn(store)[0], 'theirs');
    expect(home(applied(store))).toMatchObject({ comment: 'B', strict: true });
  });
});

test('a form that was open during their write, a reload and a link all keep it', async () => {
  const storage = tabStorage();
  const [sender, slow] = [draftOn(proxmox, storage), draftOn(proxmox)];
  const since = slow.configuration();
  sender.add([editHome({ comment: 'A' })]);
  const cluster = written(proxmox, [editHome({ strict: true })]);

  slow.follow({ cluster });
  slow.add([editHome({ comment: 'A' })], since);
  const receiver = draftOn(cluster);
  receiver.import(await decodeDraft(await encodeDraft(sender.export())));
  for (const store of [slow, draftOn(cluster, storage), receiver])
    expect(home(applied(store))).toMatchObject({ comment: 'A', strict: true });
});

test('a later step does not undo an edit of an earlier one, nor keep one that is taken out', () => {
  const store = draftOn(proxmox);
  const first = editHome({ comment: 'first', strict: true });
  store.addSteps([{ changes: [first] }, { changes: [editHome({ comment: 'second', strict: true })] }]);
  store.showStep(0);
  store.add([{ op: 'add-rule-member', id: 'home', resource: 'vm:101' }]);
  store.remove([first]);
  expect(conflictsIn(store)).toEqual([]);
  expect(home(applied(store))).toMatchObject({
    comment: 'second',
    strict: false,
    resources: ['vm:100', 'vm:102', 'vm:101'],
  });
});

test('a typed password survives a second edit of the parameters, where it shows as a mask', () => {
  const store = draftOn(written(pacemaker, [pcmk.primitive('app')]));
  const edit = (parameters) => store.add([{ op: 'set-resource', resource: 'app', settings: { parameters } }]);
  edit({ password: 'typed' });
  edit({ password: MASK, port: '1' });
  expect(JSON.stringify(applied(store).secrets)).toContain('typed');
});

test('what is drafted during a write stays, even where it takes that write back', () => {
  const storage = tabStorage();
  const store = draftOn(proxmox, storage);
  store.add([editHome({ strict: true })]);
  const write = store.send('first');
  const cluster = applied(store);
  expect(draftOn(proxmox, storage).getState().openWrite).toBe('first');
  expect(store.send('again')).toBe('first');

  store.add([editHome({ strict: false })]);
  store.applied(write, { cluster });
  expect(store.getState()).toMatchObject({ conflicts: [], openWrite: undefined });
  expect(stepsIn(store)).toEqual([[editHome({ strict: false })]]);
});
