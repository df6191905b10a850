import { fail, location, maintain, putRule, restore, separate, together } from '@berth/testing';
import { expect, test } from 'vitest';
import { run, start, THREE_EMPTY } from './run';

test('a VM stays on a node in maintenance, though a third is empty, and the preview says why', () => {
  const sketch = {
    on: { ...THREE_EMPTY, pve1: ['vm:100'], pve2: ['vm:101'] },
    rules: [location('front', ['vm:100'], { pve1: 0, pve2: 0 }), separate('apart', 'vm:100', 'vm:101')],
  };
  const [step] = run(sketch, maintain('pve1'));
  expect(step.moves).toEqual([]);
  expect(step.troubles).toMatchObject([{ resource: 'vm:100', kind: 'on-maintenance-node', node: 'pve1' }]);
  expect(step.troubles[0].reasons.map(({ message }) => message)).toEqual([
    'apart keeps it apart from vm:101, which is on pve2.',
    'front prefers pve2.',
  ]);
  expect(run(sketch, fail('pve1'))[0].placement['vm:100'].state).toBe('stranded');
});

test('a together pair does not come back after maintenance, and its explanation says why', () => {
  const sketch = {
    on: { ...THREE_EMPTY, pve1: ['vm:100', 'vm:101'] },
    rules: [together('pair', 'vm:100', 'vm:101')],
  };
  const steps = run(sketch, maintain('pve1'), restore('pve1'));
  expect(steps.map(({ moves }) => moves.length)).toEqual([2, 0]);
  expect(steps.end.explain(['vm:100'])[0].verdicts[0]).toMatchObject({
    node: 'pve1',
    refusals: [{ code: 'together', rules: ['pair'], partner: 'vm:101', node: 'pve2' }],
  });
});

test('"can it go there?" is answered for every node, with the rule, the partner and what moves along', () => {
  const cluster = start({
    on: { pve1: ['vm:100', 'vm:101'], pve2: ['vm:102'], pve3: [], pve4: [], pve5: [] },
    nodes: { pve5: { state: 'maintenance' } },
    rules: [
      together('pair', 'vm:100', 'vm:101'),
      separate('apart', 'vm:101', 'vm:102'),
      location('front', ['vm:100'], { pve1: 0, pve2: 0, pve3: 0 }),
    ],
  });
  expect(cluster.motion('vm:100')).toMatchObject([
    { node: 'pve1', blockers: [{ code: 'already-there' }], along: [] },
    { node: 'pve2', blockers: [{ code: 'separate', rules: ['apart'], partner: 'vm:102' }] },
    { node: 'pve3', blockers: [], along: ['vm:101'] },
    { node: 'pve4', blockers: [{ code: 'priority', rules: ['front'] }] },
    { node: 'pve5', blockers: [{ code: 'node-maintenance' }] },
  ]);
});

test('a rule that would take a good one down with it names both, and a fix', () => {
  const sketch = {
    on: { ...THREE_EMPTY, pve1: ['vm:100'], pve2: ['vm:101'] },
    rules: [location('db-home', ['vm:100'], { pve1: 2, pve2: 1 })],
  };
  const [step] = run(sketch, putRule(separate('db-apart', 'vm:100', 'vm:101')));
  expect(step.droppedRules).toEqual(['db-apart', 'db-home']);
  expect(step.conflicts).toMatchObject([
    {
      rules: ['db-apart', 'db-home'],
      resources: ['vm:100'],
      fix: 'Give all nodes of db-home the same priority, or take the resource out of one rule.',
    },
  ]);
});

test('after groups became rules, one VM joins a set without a rule of its own', () => {
  const sketch = {
    on: { ...THREE_EMPTY, pve1: ['vm:100'], pve2: ['vm:101'] },
    groups: [{ id: 'east', nodes: { pve1: 1 } }],
    resources: { 'vm:100': { group: 'east' } },
  };
  const member = { id: 'ha-group-east', resource: 'vm:101' };
  const steps = run(
    sketch,
    { op: 'migrate-groups' },
    { op: 'add-rule-member', ...member },
    { op: 'remove-rule-member', ...member },
  );
  expect(steps.map(({ told }) => told)).toEqual([[], ['vm:101 pve2>pve1 migrate priority'], []]);
  expect(steps[1].diff.rules).toMatchObject([{ after: { resources: ['vm:100', 'vm:101'] } }]);
  expect(steps.end.cluster.rules).toMatchObject([{ id: 'ha-group-east', resources: ['vm:100'] }]);
});
