import { expect, test } from 'vitest';
import {
  cluster,
  follow,
  holder,
  INF,
  order,
  prefer,
  primitive,
  properties,
  rule,
  step,
  where,
} from './sketch';

const release = (version) => properties({ 'dc-version': `${version}-a3f44794f94` });

test.each([
  ['2.1.5', 'a b'],
  ['2.1.6', 'a b'],
  ['2.1.7', 'a b c'],
])("on %s, a dependent's preference gives a clone on every node the instances %s", (version, nodes) => {
  const start = cluster(
    release(version),
    holder('clone', 'farms'),
    primitive('farm', { parent: 'farms' }),
    primitive('vip'),
    prefer('farms', 'c', -1),
    prefer('vip', 'c', 25),
    follow('vip', 'farms', 300),
  );
  expect(where(start).farm).toBe(nodes);
});

test('a fault of an older release that is not copied is declined, there alone', () => {
  const again = rule('order', 'again', { first: 'db', second: 'app', kind: 'Optional' });
  const unsupportedOn = (version) =>
    step(cluster(release(version), primitive('db'), primitive('app'), again), [order('db', 'app')]).outcome
      .unsupported;
  expect(unsupportedOn('2.1.5')).toMatchObject([{ code: 'older-release', rules: ['again'] }]);
  expect(unsupportedOn('2.1.10')).toEqual([]);
});

test.each([
  ['1.1.23', 1],
  ['2.0.5', 1],
  ['2.1.2', 1],
  ['2.1.5', 0],
  ['3.0.0', 0],
])('%s takes %i assumptions', (version, count) => {
  expect(cluster(release(version)).standing().assumptions).toHaveLength(count);
});

test('what is only colocated with the end of a blocked chain of clones is declined', () => {
  const clone = (id) => [holder('clone', `${id}s`), primitive(id, { parent: `${id}s` })];
  const after = (id, first) => [order(first, id), follow(id, first, INF)];
  const start = cluster(
    ...['p', 'q', 'r', 'listener'].flatMap(clone),
    primitive('base'),
    order('base', 'ps'),
    ...after('qs', 'ps'),
    ...after('rs', 'qs'),
    follow('listeners', 'rs', INF),
  );
  const stop = { op: 'set-resource-state', resource: 'base', state: 'stopped' };
  expect(step(start, [stop]).outcome.unsupported).toMatchObject([{ rules: ['listeners-with-rs'] }]);
  expect(step(start, [stop, order('rs', 'listeners')]).outcome.unsupported).toEqual([]);
});
