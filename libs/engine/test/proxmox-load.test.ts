import { fail, GiB, NOW, request, separate, together } from '@berth/testing';
import { describe, expect, test } from 'vitest';
import { run, start, THREE_EMPTY } from './run';

describe('schedulers', () => {
  // pve2 has the fewest guests, pve3 the least configured memory, and pve4 the least memory in use.
  const sketch = (scheduler) => ({
    on: { pve1: ['vm:100'], pve2: ['vm:200'], pve3: ['vm:300', 'vm:301'], pve4: ['vm:400'] },
    outsideHa: { pve4: ['vm:401'] },
    resources: {
      'vm:200': { memory: 48 * GiB, usedMemory: 30 * GiB },
      'vm:400': { memory: 32 * GiB, usedMemory: 0.5 * GiB },
    },
    options: { scheduler },
  });

  test.each([
    ['basic', 'pve2'],
    ['static', 'pve3'],
    ['dynamic', 'pve4'],
  ])('%s recovers to %s', (scheduler, node) => {
    expect(run(sketch(scheduler), fail('pve1'))[0].moves).toMatchObject([{ resource: 'vm:100', to: node }]);
  });

  test("a move's explanation shows the loads that it was decided on", () => {
    const { explanations } = start(sketch('basic')).step([fail('pve1')], { now: NOW, explain: ['vm:100'] });
    expect(explanations[0].better).toBe('lower');
    expect(explanations[0].verdicts).toMatchObject([
      { node: 'pve1', current: true, score: null, refusals: [{ code: 'node-offline' }] },
      { node: 'pve2', chosen: true, score: 1, refusals: [] },
      { node: 'pve3', chosen: false, score: 2, parts: [{ value: 2 }, { value: 0 }] },
      { node: 'pve4', chosen: false, score: 2, parts: [{ value: 1 }, { value: 1 }] },
    ]);
  });

  test('unknown sizes are declared under a scheduler that needs them', () => {
    const unsized = (scheduler) => ({ ...sketch(scheduler), nodes: { pve2: { memory: null } } });
    expect(run(unsized('basic'), [])[0].unsupported).toEqual([]);
    expect(run(unsized('static'), [])[0].unsupported).toMatchObject([{ code: 'unknown-sizes' }]);
  });

  test('overcommit is reported, and changes no choice', () => {
    const on = { pve1: ['vm:100'], pve2: [], pve3: ['vm:101'] };
    const { end } = run({ on, resources: { 'vm:100': { memory: 100 * GiB } } }, fail('pve1'));
    expect(end.loads()[1].meters[1]).toMatchObject({
      name: 'memory',
      capacity: 64 * GiB,
      configured: 100 * GiB,
    });
  });

  test.each([
    [false, []],
    [true, ['vm:101 pve1>pve2 offline rebalance-on-start']],
  ])('rebalance on start: %s', (on, moves) => {
    const cluster = {
      on: { ...THREE_EMPTY, pve1: ['vm:100', 'vm:101'] },
      resources: { 'vm:101': { state: 'stopped' } },
      options: { 'rebalance-on-start': on },
    };
    expect(run(cluster, request('vm:101', 'started'))[0].told).toEqual(moves);
  });
});

describe('automatic rebalancing', () => {
  const crowded = ({ options, ...more } = {}) => ({
    on: { ...THREE_EMPTY, pve1: ['vm:100', 'vm:101', 'vm:102'] },
    options: { scheduler: 'static', 'auto-rebalance': true, ...options },
    ...more,
  });
  const moved = (sketch) => run(sketch, [])[0].moves.map(({ resource, to }) => `${resource}>${to}`);

  test.each(['bruteforce', 'topsis'])('%s evens the load one move at a time', (method) => {
    const [step] = run(crowded({ options: { 'auto-rebalance-method': method } }), []);
    expect(step.told).toEqual([
      'vm:100 pve1>pve2 migrate auto-rebalance',
      'vm:101 pve1>pve3 migrate auto-rebalance',
    ]);
    expect(step.moves[0].reason.message).toBe('This lowers the imbalance from 100.0% to 57.7%.');
  });

  test('it stops at the threshold, needs the margin, and does nothing under the basic scheduler', () => {
    expect(moved(crowded({ options: { 'auto-rebalance-threshold': 60 } }))).toEqual(['vm:100>pve2']);
    expect(moved(crowded({ options: { 'auto-rebalance-margin': 50 } }))).toEqual([]);
    expect(moved(crowded({ options: { scheduler: 'basic' } }))).toEqual([]);
  });

  test('a together set moves as one, unless a member opts out', () => {
    const rules = [together('pair', 'vm:100', 'vm:101')];
    expect(moved(crowded({ rules }))).toEqual(['vm:100>pve2', 'vm:101>pve2']);
    expect(moved(crowded({ rules, resources: { 'vm:101': { autoRebalance: false } } }))).toEqual([
      'vm:102>pve2',
    ]);
  });

  test('it never picks a barred node', () => {
    const sketch = crowded({
      rules: [separate('apart', 'vm:100', 'vm:200')],
      resources: { 'vm:200': { cpus: 0.01, memory: 0 } },
    });
    sketch.on = { pve1: ['vm:100', 'vm:101'], pve2: ['vm:200'] };
    expect(moved(sketch)).toEqual(['vm:101>pve2']);
  });
});
