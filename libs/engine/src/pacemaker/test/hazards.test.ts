import { expect, test } from 'vitest';
import { cluster, holder, primitive, properties, setAttribute, setState, step } from './sketch';

test('maintenance mode is a hazard, on the cluster or on a node that runs something', () => {
  const start = cluster(primitive('web'));
  const hazardsAfter = (change) => step(start, [change]).outcome.hazards;
  expect(hazardsAfter(properties({ 'maintenance-mode': true }))).toMatchObject([
    { code: 'maintenance-mode' },
  ]);
  expect(hazardsAfter(setAttribute('a', 'maintenance', true))).toMatchObject([{ nodes: ['a'] }]);
  expect(hazardsAfter(setAttribute('b', 'maintenance', true))).toEqual([]);
});

test('a clone with no instance that can be promoted is a hazard, which names the scores', () => {
  const start = cluster(
    holder('clone', 'dbs', { promotable: true }),
    primitive('db', { parent: 'dbs' }),
    setAttribute('a', 'master-db', 150),
    setAttribute('b', 'master-db', '-INFINITY'),
  );
  expect(start.standing().hazards).toEqual([]);
  expect(step(start, [setState('a', 'offline')]).outcome.hazards).toEqual([
    {
      code: 'no-promoted-instance',
      message:
        'No instance of dbs can be promoted. Its promotion score on b is -INFINITY. Its agent has set no promotion score on c.',
      nodes: ['b', 'c'],
      resources: ['dbs', 'db'],
    },
  ]);
});
