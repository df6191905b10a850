import {
  fail,
  failStart,
  location,
  maintain,
  move,
  putRule,
  request,
  restore,
  separate,
  together,
} from '@berth/testing';
import { describe, expect, test } from 'vitest';
import { run, THREE_EMPTY } from './run';

const alone = { ...THREE_EMPTY, pve1: ['vm:100'] };

describe('location rules', () => {
  test('a resource goes to the highest priority, falls down the list, and fails back', () => {
    const rules = [location('home', ['vm:100'], { pve2: 2, pve3: 1 })];
    const [pending, down, back] = run({ on: alone, rules }, [], fail('pve2'), restore('pve2'));
    expect(pending.told).toEqual(['vm:100 pve1>pve2 migrate priority']);
    expect(down.told).toEqual(['vm:100 pve2>pve3 recover node-offline']);
    expect(back.told).toEqual(['vm:100 pve3>pve2 migrate priority']);
  });

  test('with failback off it stays on any allowed node', () => {
    const sketch = { on: alone, resources: { 'vm:100': { failback: false } } };
    const [loose, strict] = run(
      sketch,
      putRule(location('home', ['vm:100'], { pve2: 0 })),
      putRule(location('home', ['vm:100'], { pve2: 0 }, { strict: true })),
    );
    expect(loose.told).toEqual([]);
    expect(strict.told).toEqual(['vm:100 pve1>pve2 migrate location']);
  });

  test('a strict rule strands its resource until a listed node returns', () => {
    const rules = [location('pin', ['vm:100'], { pve1: 0 }, { strict: true })];
    const [down, back] = run({ on: alone, rules }, fail('pve1'), restore('pve1'));
    expect(down.placement['vm:100']).toEqual({ nodes: ['pve1'], state: 'stranded' });
    expect(down.troubles).toMatchObject([
      { kind: 'stranded', reasons: [{ code: 'location', rules: ['pin'] }] },
    ]);
    expect(back.placement['vm:100']).toEqual({ nodes: ['pve1'], state: 'running' });
  });

  test('a negative rule uses its nodes only when nothing else is left', () => {
    const rules = [location('avoid', ['vm:100'], { pve1: 0, pve2: 0 }, { affinity: 'negative' })];
    const [pending, down] = run({ on: alone, rules }, [], fail('pve3'));
    expect(pending.told).toEqual(['vm:100 pve1>pve3 migrate priority']);
    expect(down.told).toEqual(['vm:100 pve3>pve1 recover node-offline']);
  });
});

describe('colocation rules', () => {
  test('the first by id joins its partner, and a container restarts to move', () => {
    const [step] = run(
      { on: { ...THREE_EMPTY, pve1: ['vm:100'], pve3: ['ct:101'] } },
      putRule(together('pair', 'vm:100', 'ct:101')),
    );
    expect(step.told).toEqual(['ct:101 pve3>pve1 relocate together']);
    expect(step.moves[0].reason).toMatchObject({ rules: ['pair'], partner: 'vm:100' });
  });

  test('ids sort as text, so vm:1000 is asked before vm:99', () => {
    const on = { ...THREE_EMPTY, pve1: ['vm:99', 'vm:1000'] };
    const [step] = run({ on }, putRule(separate('apart', 'vm:99', 'vm:1000')));
    expect(step.told[0]).toBe('vm:1000 pve1>pve2 migrate separate');
  });

  test("a together set takes over its member's location and separation", () => {
    const on = { pve1: ['vm:100', 'vm:101'], pve2: ['vm:102'], pve3: ['vm:103', 'vm:104'], pve4: [] };
    const rules = [
      together('pair', 'vm:100', 'vm:101'),
      separate('apart', 'vm:101', 'vm:102'),
      location('home', ['vm:101'], { pve1: 0, pve2: 0, pve3: 0 }),
    ];
    const [step] = run({ on, rules }, fail('pve1'));
    expect(step.told).toEqual([
      'vm:100 pve1>pve3 recover node-offline',
      'vm:101 pve1>pve3 recover node-offline',
    ]);
  });
});

describe('maintenance', () => {
  test('a resource leaves and comes back, but a stopped one stays', () => {
    const sketch = {
      on: { ...THREE_EMPTY, pve1: ['vm:100', 'vm:101'] },
      resources: { 'vm:101': { state: 'stopped' } },
    };
    const [leave, back] = run(sketch, maintain('pve1'), restore('pve1'));
    expect(leave.told).toEqual(['vm:100 pve1>pve2 migrate node-maintenance']);
    expect(back.told).toEqual(['vm:100 pve2>pve1 migrate maintenance-over']);
  });

  test('a node that boots into maintenance takes a stranded resource first', () => {
    const rules = [location('pin', ['vm:100'], { pve1: 0 }, { strict: true })];
    const [, boot] = run({ on: alone, rules }, fail('pve1'), maintain('pve1'));
    expect(boot.placement['vm:100']).toEqual({ nodes: ['pve1'], state: 'running' });
    expect(boot.troubles).toMatchObject([{ resource: 'vm:100', kind: 'on-maintenance-node' }]);
  });
});

describe('failed starts', () => {
  test('a resource relocates max_relocate times, then is in error until disabled', () => {
    const [once, twice, disabled] = run(
      { on: alone },
      failStart('vm:100', 'pve1'),
      failStart('vm:100', 'pve2'),
      request('vm:100', 'disabled'),
    );
    expect(once.told).toEqual(['vm:100 pve1>pve2 relocate start-failed']);
    expect(twice.placement['vm:100']).toEqual({ nodes: ['pve1'], state: 'error' });
    expect(twice.troubles[0].reasons.map(({ node }) => node)).toEqual(['pve2', 'pve1']);
    expect(disabled.placement['vm:100'].state).toBe('stopped');
  });

  test('a pair that each fail where the other runs never settles, and the loop is shown once', () => {
    const sketch = {
      on: { pve1: ['vm:100', 'vm:101'], pve2: [], pve3: ['vm:102', 'vm:103', 'vm:104'] },
      rules: [together('pair', 'vm:100', 'vm:101')],
    };
    const [step] = run(sketch, [failStart('vm:100', 'pve1'), failStart('vm:101', 'pve2')]);
    expect(step.settles).toBe(false);
    expect(step.moves.map(({ resource, to, reason }) => `${resource} ${to} ${reason.code}`)).toEqual([
      'vm:100 pve2 start-failed',
      'vm:101 pve2 together',
      'vm:101 pve1 start-failed',
      'vm:100 pve1 together',
    ]);
  });
});

describe('quorum', () => {
  test('without a majority nothing is recovered, and all is once it is back', () => {
    const on = { pve1: ['vm:100'], pve2: [], pve3: ['vm:101'] };
    const [lost, back] = run({ on }, [fail('pve1'), fail('pve2')], restore('pve2'));
    expect(lost).toMatchObject({ quorate: false, moves: [] });
    expect(Object.values(lost.placement).map(({ state }) => state)).toEqual(['stranded', 'stranded']);
    expect(back.told).toEqual(['vm:100 pve1>pve2 recover node-offline']);
    expect(back.placement['vm:101']).toEqual({ nodes: ['pve3'], state: 'running' });
  });

  test.each([
    ['nothing', {}, false],
    ['a quorum device', { options: { 'quorum-device-votes': 1 } }, true],
    ['two_node', { options: { 'two-node': true } }, true],
    ['a second vote', { nodes: { pve2: { votes: 2 } } }, true],
  ])('one of two nodes with %s', (_, more, quorate) => {
    expect(run({ on: { pve1: ['vm:100'], pve2: [] }, ...more }, fail('pve1'))[0].quorate).toBe(quorate);
  });
});

describe('manual moves', () => {
  test('together partners come along, running or not', () => {
    const sketch = {
      on: { ...THREE_EMPTY, pve1: ['vm:100', 'vm:101'] },
      resources: { 'vm:101': { state: 'stopped' } },
      rules: [together('pair', 'vm:100', 'vm:101')],
    };
    const [step] = run(sketch, move('vm:100', 'pve3'));
    expect(step.told).toEqual(['vm:100 pve1>pve3 migrate manual', 'vm:101 pve1>pve3 offline together']);
  });

  test('relocating restarts a VM', () => {
    const [step] = run({ on: alone }, { ...move('vm:100', 'pve2'), relocate: true });
    expect(step.told).toEqual(['vm:100 pve1>pve2 relocate manual']);
  });

  test('a stopped separate partner blocks its node, and an ignored one does not', () => {
    const sketch = {
      on: { ...THREE_EMPTY, pve1: ['vm:100'], pve2: ['vm:101'] },
      resources: { 'vm:101': { state: 'stopped' } },
      rules: [separate('apart', 'vm:100', 'vm:101')],
    };
    const [blocked, free] = run(sketch, move('vm:100', 'pve2'), [
      request('vm:101', 'ignored'),
      move('vm:100', 'pve2'),
    ]);
    expect(blocked.moves).toEqual([]);
    expect(blocked.refusedMoves[0].blockers).toMatchObject([{ code: 'separate', partner: 'vm:101' }]);
    expect(free.told).toEqual(['vm:100 pve1>pve2 migrate manual']);
  });

  test('a move that was under way at import completes', () => {
    const status = { phase: 'migrate', confirmed: false, target: 'pve3' };
    const [step] = run({ on: alone, resources: { 'vm:100': { status } } }, []);
    expect(step.told).toEqual(['vm:100 pve1>pve3 migrate pending']);
    expect(step.placement['vm:100']).toEqual({ nodes: ['pve3'], state: 'running' });
  });
});
