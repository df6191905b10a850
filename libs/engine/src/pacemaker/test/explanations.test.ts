import { expect, test } from 'vitest';
import { simulate } from '../../simulate';
import {
  actionsOf,
  cluster,
  EMPTY,
  EXAMPLE,
  holder,
  imported,
  node,
  now,
  prefer,
  primitive,
  properties,
  rule,
  step,
} from './sketch';

test('promotion has the score that crm_simulate shows, in parts', () => {
  const start = imported(EXAMPLE);
  const when = {
    test: 'all',
    of: [{ test: 'attribute', attribute: 'site', operation: 'eq', value: 'west' }],
  };
  const { id } = start.cluster.resources.find(({ kind }) => kind === 'clone');
  const west = {
    id: 'west',
    enabled: true,
    resource: id,
    clauses: [{ score: 5000, role: 'Promoted', when }],
  };
  const { explanations } = start.step([rule('scored-location', 'west', west)], {
    now,
    agents: false,
    explain: ['postgres'],
  });
  const [db1, , db3] = explanations[0].verdicts.map(({ promotion }) => promotion);
  expect(db1).toMatchObject({ score: 1400, chosen: false });
  expect(db3).toMatchObject({ score: 5050, chosen: true });
  expect(db3.parts).toContainEqual(expect.objectContaining({ rules: ['west'], value: 5000 }));
});

test('a member that moves with its group names the fail count behind that', () => {
  const start = cluster(
    holder('group', 'web'),
    primitive('ip', { parent: 'web' }),
    primitive('httpd', { parent: 'web' }),
  );
  const [move] = step(start, [{ op: 'fail-resource', resource: 'httpd', node: 'a' }]).outcome.moves;
  expect(move.resource).toBe('ip');
  expect(move.reason.message).toContain('httpd has a fail count of INFINITY on a');
});

test('a winner with a lower score is said to be the best of the nodes with room', () => {
  const { next } = step(EMPTY, [
    properties({ 'placement-strategy': 'utilization' }),
    node('n1', { utilization: { cpu: 1 } }),
    node('n2', { utilization: { cpu: 4 } }),
    primitive('vm', { utilization: { cpu: 2 } }),
    prefer('vm', 'n1', 500),
  ]);
  expect(next.explain(['vm'])[0].summary).toBe('Of the nodes with room, n2 has the highest score, 0.');
});

test.each([
  ['a reload', { name: 'start', code: 0, outdated: 'reload' }, 'reload web a'],
  ['a demotion that found it stopped', { name: 'demote', code: 7 }, 'restart web a'],
])('history that calls for %s gets its action, once', (_, result, action) => {
  const start = cluster(primitive('web')).cluster;
  const history = [{ node: 'a', operations: [{ interval: 0, call: 1, expected: 0, status: 0, ...result }] }];
  const transition = step(simulate({ ...start, resources: [{ ...start.resources[0], history }] }, now), []);
  expect([actionsOf(transition), actionsOf(step(transition.next, []))]).toEqual([[action], []]);
});
