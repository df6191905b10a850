import { diffClusters, MASK, maskChange } from '@berth/model';
import { describe, expect, test } from 'vitest';
import {
  actionsOf,
  cluster,
  EXAMPLE,
  follow,
  holder,
  imported,
  INF,
  node,
  prefer,
  primitive,
  properties,
  rule,
  setState,
  step,
  where,
} from './sketch';

const move = (resource, node) => ({ op: 'move-resource', resource, node });
const set = (resource, settings) => ({ op: 'set-resource', resource, settings });

describe('a manual move', () => {
  const start = cluster(primitive('db'), primitive('app'), follow('app', 'db', INF), prefer('db', 'c', -INF));

  test('is checked for every node', () => {
    expect(start.motion('db')).toMatchObject([
      { blockers: [{ code: 'already-there' }] },
      { blockers: [], along: ['app'] },
      { blockers: [{ rules: ['db-on-c'] }] },
    ]);
  });

  test('is checked the same in a cluster too large to try whole for every node', () => {
    const nodes = Array.from({ length: 40 }, (_, i) => node(`n${i}`));
    const others = Array.from({ length: 400 }, (_, i) => primitive(`r${i}`, { 'resource-stickiness': 1 }));
    const large = step(start, [...nodes, ...others]).next;
    expect(large.motion('db').slice(0, 3)).toEqual(start.motion('db'));
  });

  test('leaves the constraint that crm_resource would', () => {
    const { next } = step(start, [move('db', 'b')]);
    expect(where(next)).toEqual({ db: 'b', app: 'b' });
    expect(next.cluster.rules.at(-1)).toMatchObject({ id: 'cli-prefer-db', node: 'b', score: INF });
  });

  test('leaves nothing if it is refused', () => {
    const { next, outcome } = step(start, [move('db', 'c')]);
    expect(outcome.refusedMoves).toMatchObject([{ resource: 'db', node: 'c' }]);
    expect(next.cluster.rules).toBe(start.cluster.rules);
  });

  test('of a promotable clone moves the promoted role', () => {
    expect(where(step(imported(EXAMPLE), [move('postgres', 'db2')]).next)).toMatchObject({
      postgres: 'db1 db2* db3',
      'db-address': 'db2',
    });
  });
});

describe('agent parameters', () => {
  const added = primitive('fence', { parameters: { user: 'admin', password: 'hunter2' } });
  const start = cluster(added);

  test('are nowhere but in the secrets', () => {
    const { secrets, ...rest } = start.cluster;
    expect(secrets).toEqual({ fence: { user: 'admin', password: 'hunter2' } });
    expect(JSON.stringify([rest, maskChange(added)])).not.toContain('hunter2');
  });

  test('stay as they are when sent back masked, and restart it when given', () => {
    expect(actionsOf(step(start, [set('fence', { parameters: { user: MASK, password: MASK } })]))).toEqual(
      [],
    );
    const edit = step(start, [set('fence', { parameters: { user: 'operator', password: MASK } })]);
    expect(actionsOf(edit)).toEqual(['restart fence a']);
    expect(edit.next.cluster.secrets.fence).toEqual({ user: 'operator', password: 'hunter2' });
  });

  test('go with their resource, which is stopped and leaves its rules', () => {
    const removal = step(step(start, [prefer('fence', 'a', 1)]).next, [
      { op: 'delete-resource', resource: 'fence' },
    ]);
    expect(actionsOf(removal)).toEqual(['stop fence a']);
    expect(JSON.stringify(removal.next.cluster)).not.toMatch(/fence|hunter2/);
  });
});

test('a step leaves what it does not change as the same objects', () => {
  const start = cluster(primitive('one'), primitive('two'), primitive('three'));
  const { cluster: after } = step(start, [setState('c', 'offline')]).next;
  expect(after.resources.map((resource, i) => resource === start.cluster.resources[i])).toEqual([
    true,
    true,
    false,
  ]);
  expect(diffClusters(start.cluster, after).nodes).toHaveLength(1);
});

test('a resource joins a group as its last member', () => {
  const start = cluster(primitive('late'), holder('group', 'web'), primitive('ip', { parent: 'web' }));
  const { next } = step(start, [set('late', { parent: 'web' })]);
  expect(next.cluster.resources.map(({ id }) => id)).toEqual(['web', 'ip', 'late']);
  expect(where(next).late).toBe(where(next).ip);
});

test('a rule whose node is deleted is dropped, with the cause', () => {
  const { next, outcome } = step(cluster(primitive('web'), prefer('web', 'c', 5)), [
    { op: 'delete-node', node: 'c' },
  ]);
  expect(outcome.droppedRules).toEqual(['web-on-c']);
  expect(next.ruleStates()).toEqual([
    { id: 'web-on-c', state: 'dropped', message: 'It names c, which is not a node.' },
  ]);
});

test.each([
  ['The cluster has no resource "ghost"', prefer('ghost', 'a', 1)],
  ['Name the clone instead', prefer('ping', 'a', 1)],
  ['not a regular expression', rule('scored-location', 'bad', { pattern: '(', node: 'a', score: 1 })],
  ['already a resource "web"', rule('scored-location', 'web', { resource: 'web', node: 'a', score: 1 })],
  ['joins web to itself', follow('web', 'web', INF)],
  ['placement-strategy takes one of', properties({ 'placement-strategy': 'clever' })],
  ['already holds a resource', set('web', { parent: 'pings' })],
  ['has no migrate-groups', { op: 'migrate-groups' }],
])('refuses with "%s"', (message, change) => {
  const start = cluster(primitive('web'), holder('clone', 'pings'), primitive('ping', { parent: 'pings' }));
  expect(() => step(start, [change])).toThrow(message);
});
