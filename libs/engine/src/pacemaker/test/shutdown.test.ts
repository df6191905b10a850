import { expect, test } from 'vitest';
import { actionsOf, cluster, holder, primitive, properties, setState, step, where } from './sketch';

const shutDown = (node) => ({ op: 'shut-down-node', node });
const GROUP = [
  holder('group', 'web'),
  primitive('ip', { parent: 'web' }),
  primitive('httpd', { parent: 'web' }),
];

test('a node that shuts down stops its resources in order, and is then offline', () => {
  const transition = step(cluster(...GROUP), [shutDown('a')]);
  expect(actionsOf(transition)).toEqual(['stop httpd a', 'stop ip a', 'start ip b', 'start httpd b']);
  expect(transition.outcome.moves).toMatchObject([{ action: 'relocate' }, { action: 'relocate' }]);
  expect(transition.next.cluster.nodes[0].state).toBe('offline');
});

test('the last node stops everything once a shutdown has cost it the quorum', () => {
  const { outcome, next } = step(cluster(...GROUP, setState('c', 'offline')), [shutDown('a')]);
  expect([outcome.quorate, where(next)]).toEqual([false, { ip: '', httpd: '' }]);
});

test('under shutdown-lock, a resource waits for its node to return', () => {
  const start = cluster(properties({ 'shutdown-lock': true }), primitive('other'), primitive('db'));
  const away = step(start, [shutDown('b')]).next;
  expect(where(away).db).toBe('');
  expect(away.standing().troubles).toMatchObject([{ resource: 'db', reasons: [{ code: 'shutdown-lock' }] }]);
  const back = step(away, [setState('b', 'online')]).next;
  expect(where(back).db).toBe('b');
  expect(where(step(back, [setState('b', 'offline')]).next).db).not.toBe('');
});
