import { explainDraft } from '@berth/engine';
import {
  fail,
  location,
  maintain,
  move,
  NOW,
  restore,
  separate,
  setOptions,
  shutDown,
  together,
} from '@berth/testing';
import { describe, expect, test } from 'vitest';
import { run, start, THREE_EMPTY } from './run';

const on = { ...THREE_EMPTY, pve1: ['vm:100'] };
const where = ({ placement }) => `${placement['vm:100'].state} on ${placement['vm:100'].nodes}`;

describe('a shutdown', () => {
  test.each([
    ['conditional', true, 'stranded on pve1', []],
    ['conditional', false, 'running on pve2', ['recover']],
    ['freeze', false, 'stranded on pve1', []],
    ['failover', true, 'running on pve2', ['recover']],
    ['migrate', true, 'running on pve2', ['migrate']],
  ])('under %s, with reboot %s', (policy, reboot, place, actions) => {
    const steps = run({ on, options: { 'shutdown-policy': policy } }, shutDown('pve1', reboot));
    expect([where(steps[0]), steps[0].moves.map(({ action }) => action)]).toEqual([place, actions]);
    expect(steps.end.cluster.nodes[0].state).toBe('offline');
  });

  test('freezes its guests until the node returns', () => {
    const [away, back] = run({ on }, shutDown('pve1', true), restore('pve1'));
    expect(away.troubles[0].reasons[0].message).toBe(
      'It is frozen until pve1 returns, and is not recovered.',
    );
    expect([where(back), back.moves]).toEqual(['running on pve1', []]);
  });

  test('under migrate waits for a guest that cannot leave', () => {
    const rules = [location('home', ['vm:100'], { pve1: 0 }, { strict: true })];
    const { end } = run({ on, rules, options: { 'shutdown-policy': 'migrate' } }, shutDown('pve1'));
    expect(end.cluster.nodes[0]).toMatchObject({ state: 'maintenance', shuttingDown: true });
  });

  test('under migrate can lose quorum as it ends', () => {
    const [, second] = run({ on, options: { 'shutdown-policy': 'migrate' } }, fail('pve3'), shutDown('pve1'));
    expect([second.quorate, where(second)]).toEqual([false, 'stranded on pve2']);
  });
});

describe('a stopped local manager', () => {
  const nodes = { pve2: { localManagerStopped: true, lastMode: 'restart' } };

  test('is still chosen, and never starts what is recovered onto it', () => {
    const [failure, started] = run({ on, nodes }, fail('pve1'), restore('pve2'));
    expect([where(failure), failure.hazards[0].code]).toEqual(['stranded on pve2', 'local-manager-stopped']);
    expect([where(started), started.hazards]).toEqual(['running on pve2', []]);
  });

  test('lets a guest that comes live run, frozen', () => {
    const [drained, moved] = run({ on, nodes }, maintain('pve1'), move('vm:100', 'pve3'));
    expect([where(drained), moved.refusedMoves.length]).toEqual(['running on pve2', 1]);
  });
});

test('a manager that has stopped reporting is a hazard', () => {
  expect(start({ on, options: { 'manager-stopped': true } }).standing().hazards).toMatchObject([
    { code: 'manager-stopped' },
  ]);
});

describe('disarming', () => {
  test.each([
    ['freeze', 'stranded on pve1'],
    ['ignore', 'running on pve2'],
  ])('with %s recovers nothing, and afterwards leaves the guest %s', (disarm, afterwards) => {
    const [, failure, armed] = run(
      { on },
      setOptions({ disarm }),
      fail('pve1'),
      setOptions({ disarm: 'off' }),
    );
    expect([where(failure), failure.hazards[0].code, where(armed)]).toEqual([
      'stranded on pve1',
      'ha-disarmed',
      afterwards,
    ]);
  });

  test('refuses moves and maintenance', () => {
    const [step] = run({ on, options: { disarm: 'freeze' } }, [move('vm:100', 'pve2'), maintain('pve3')]);
    expect([step.refusedMoves[0].blockers[0].code, step.refusedEdits[0].code]).toEqual([
      'ha-disarmed',
      'maintenance-ignored',
    ]);
  });
});

describe('releases', () => {
  test.each([
    ['4.0.7', {}, 'pve2'],
    ['5.1.1', {}, 'pve2'],
    ['5.1.2', {}, 'pve3'],
    ['5.10.0', {}, 'pve3'],
    ['5.2.0', { paused: true }, 'pve2'],
  ])('%s, beside a guest outside HA %j, recovers to %s', (release, guest, node) => {
    const sketch = {
      on,
      outsideHa: { pve2: ['vm:200'] },
      resources: { 'vm:200': guest },
      options: { release },
    };
    expect(where(run(sketch, fail('pve1'))[0])).toBe(`running on ${node}`);
  });

  test('an unknown one is an assumption only where it matters', () => {
    expect(start({ on }).standing().assumptions).toEqual([]);
    expect(start({ on, outsideHa: { pve2: ['vm:200'] } }).standing().assumptions).toMatchObject([
      { code: 'release-unknown', unchecked: false },
    ]);
  });

  test('an early one keeps rules that contradict each other, which Berth declines', () => {
    const rules = [
      together('ab', 'vm:100', 'vm:101'),
      together('bc', 'vm:101', 'vm:102'),
      separate('ac', 'vm:100', 'vm:102'),
    ];
    const standing = (release) =>
      start({ on: { ...on, pve2: ['vm:101', 'vm:102'] }, rules, options: { release } }).standing();
    expect(standing('5.0.4')).toMatchObject({
      droppedRules: [],
      unsupported: [{ code: 'unnoticed-conflict' }],
    });
    expect(standing('5.0.7')).toMatchObject({ droppedRules: ['ab', 'ac', 'bc'], unsupported: [] });
  });
});

test('a disconnected quorum device still counts in the expected votes', () => {
  const quorate = (connected) => {
    const options = { 'quorum-device-votes': 1, 'quorum-device-connected': connected };
    return run({ on: { pve1: ['vm:100'], pve2: [] }, options }, fail('pve1'))[0].quorate;
  };
  expect([quorate(true), quorate(false)]).toEqual([true, false]);
});

test('once a failed node has returned, an explanation tells of it as it is, and names failback', () => {
  const steps = [{ changes: [fail('pve1')] }, { changes: [restore('pve1')] }];
  const { summary, verdicts } = explainDraft(start({ on }), { steps, resources: ['vm:100'] }, NOW)
    .explanations['vm:100'];
  expect(summary).toMatch(/^Step 1 moved it from pve1 to pve2\. .* failback has no node/);
  expect(verdicts[0].refusals).toEqual([]);
});
