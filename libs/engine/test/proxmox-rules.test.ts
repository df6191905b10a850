import { LIMITS } from '@berth/model';
import { failStart, GiB, location, move, previewWrite, putRule, separate, together } from '@berth/testing';
import { describe, expect, test } from 'vitest';
import { run, start } from './run';

const [a, b, c, d] = ['vm:101', 'vm:102', 'vm:103', 'vm:104'];
const on = { pve1: [a, b], pve2: [c], pve3: [d] };
const write = (sketch, ...changes) => previewWrite(start(sketch), changes);
const refusal = (code) => expect.objectContaining({ code });

describe('rule checks', () => {
  test.each([
    ['several-locations', [location('r1', [a], { pve1: 0 }), location('r2', [a, b], { pve2: 0 })]],
    ['too-few-members', [together('r1', a)]],
    ['more-members-than-nodes', [separate('r1', a, b, c, d)]],
    ['together-and-separate', [together('r1', a, b), together('r2', b, c), separate('r3', a, c)]],
    ['colocation-with-priorities', [separate('r1', a, c), location('r2', [a], { pve1: 2, pve2: 1 })]],
    [
      'together-in-several-locations',
      [together('r1', a, b), location('r2', [a], { pve1: 0 }), location('r3', [b], { pve1: 0 })],
    ],
    ['too-few-nodes-to-separate', [separate('r1', a, c), location('r2', [a, c], { pve1: 0 })]],
  ])('%s drops every rule involved, and no other', (code, rules) => {
    const ids = rules.map(({ id }) => id);
    const cluster = start({
      on: { ...on, pve3: [d, 'vm:200'] },
      rules: [...rules, location('fine', ['vm:200'], { pve3: 0 })],
    });
    expect(cluster.standing()).toMatchObject({ droppedRules: ids, conflicts: [{ code, rules: ids }] });
  });

  test('a disabled rule conflicts with nothing', () => {
    const rules = [together('r1', a, b), { ...separate('r2', a, b), enabled: false }];
    expect(start({ on, rules }).ruleStates()).toEqual([
      { id: 'r1', state: 'holding' },
      { id: 'r2', state: 'disabled' },
    ]);
  });

  test('a rule that the placement goes against is broken', () => {
    expect(start({ on, rules: [separate('r1', a, b, c)] }).ruleStates()).toEqual([
      { id: 'r1', state: 'broken', message: 'vm:101 is on pve1 and vm:102 is on pve1.' },
    ]);
  });

  test('sets that a later rule bridges are declared, with a fix that joins them', () => {
    const rules = [together('r1', a, c), together('r2', b, d), together('r3', c, d)];
    const [{ code, fix }] = start({ on, rules }).standing().unsupported;
    expect(code).toBe('bridged-together-sets');
    const joined = run({ on, rules }, fix);
    expect(joined[0].unsupported).toEqual([]);
    expect(joined.end.cluster.rules).toMatchObject([{ resources: [a, c, d, b] }]);
  });
});

describe('edits', () => {
  test('deleting a resource prunes it, removes a rule left empty, and keeps the guest', () => {
    const rules = [location('r1', [a], { pve1: 0 }), separate('r2', a, c, d)];
    const { cluster } = write({ on, rules }, { op: 'delete-resource', resource: a }).end;
    expect(cluster.rules).toMatchObject([{ id: 'r2', resources: [c, d] }]);
    expect(cluster.guests).toMatchObject([{ id: a, node: 'pve1', running: true }]);
    expect(cluster.guests[0]).not.toHaveProperty('status');
  });

  test('a rule may keep unknown members and keys, but gain no unknown member', () => {
    const rules = [location('r1', [a, 'vm:999'], { pve1: 0, gone: 0 }, { unknownKeys: { future: 'yes' } })];
    const edited = location('r1', [b, 'vm:999'], { pve1: 0, gone: 0 });
    expect(write({ on, rules }, putRule(edited)).end.cluster.rules).toEqual([
      { ...edited, unknownKeys: { future: 'yes' } },
    ]);
    expect(() => run({ on, rules }, putRule(location('r1', ['vm:998'], { pve1: 0 })))).toThrow(
      refusal('unknown-resource'),
    );
    expect(() => run({ on, rules }, putRule(location('r1', [a], { constructor: 0 })))).toThrow(
      refusal('unknown-node'),
    );
  });

  test.each([
    ['rule-conflict', putRule(together('r2', a, c))],
    ['move-refused', move(a, 'pve2')],
    ['preview-only', failStart(a, 'pve1')],
  ])('a write refuses with %s what a preview shows', (code, change) => {
    const sketch = { on, rules: [separate('r1', a, c)] };
    expect(run(sketch, change)).toHaveLength(1);
    expect(() => write(sketch, change)).toThrow(refusal(code));
  });

  test('a write after which the manager never rests is refused', () => {
    // The balancer judges the pair by its first member, and sends the second where it may not stay.
    const sketch = {
      on: { pve1: [a, b], pve2: [c, d] },
      outsideHa: { pve1: ['vm:900'] },
      resources: { [c]: { state: 'stopped' }, 'vm:900': { memory: 40 * GiB } },
      rules: [
        together('app', a, b),
        together('db', c, d),
        separate('apart', b, c),
        location('db-home', [d], { pve2: 0 }, { strict: true }),
      ],
      options: { scheduler: 'static' },
    };
    const change = { op: 'set-options', options: { 'auto-rebalance': true } };
    expect(run(sketch, change)[0].settles).toBe(false);
    expect(() => write(sketch, change)).toThrow(refusal('does-not-settle'));
  });

  test('a write may leave a rule dropped that already was', () => {
    const sketch = { on, rules: [together('r1', a)] };
    expect(write(sketch, putRule(separate('r2', c, d))).steps[0].droppedRules).toEqual(['r1']);
  });

  test('changes cannot grow a cluster past its limits', () => {
    const adding = (count) =>
      Array.from({ length: count }, (_, i) => ({ op: 'add-node', node: { name: `new${i}` } }));
    expect(run({ on }, adding(LIMITS.nodes - 3)).end.cluster.nodes).toHaveLength(LIMITS.nodes);
    expect(() => run({ on }, adding(LIMITS.nodes - 2))).toThrow(refusal('past-limit'));
  });

  test('a node that holds guests cannot be deleted', () => {
    const remove = { op: 'delete-node', node: 'pve3' };
    expect(() => run({ on }, remove)).toThrow(refusal('node-in-use'));
    expect(run({ on }, move(d, 'pve1'), remove).end.cluster.nodes).toHaveLength(2);
  });
});

describe('groups and use-location-rules', () => {
  const legacy = {
    on,
    groups: [
      { id: 'east', nodes: { pve2: 1 }, nofailback: true },
      { id: 'west', nodes: { pve1: 1 } },
    ],
    resources: { [a]: { group: 'east' }, [c]: { group: 'west', failback: false } },
  };
  const flag = (value) => ({ op: 'set-options', options: { 'use-location-rules': value } });

  test("a group's nofailback outranks its members' failback", () => {
    expect(run(legacy, [])[0].told).toEqual(['vm:103 pve2>pve1 migrate priority']);
  });

  test('each side of the flag refuses the writes of the other', () => {
    const rule = putRule(location('r1', [d], { pve1: 0 }));
    const failback = { op: 'set-resource', resource: d, settings: { failback: false } };
    const join = { op: 'set-resource', resource: d, settings: { group: 'east' } };
    for (const change of [rule, failback])
      expect(() => write(legacy, change)).toThrow(refusal('location-rules-off'));
    expect(() => write(legacy, flag(true), join)).toThrow(refusal('location-rules-on'));
    expect(write(legacy, rule, flag(true)).end.placement()[d].nodes).toEqual(['pve1']);
  });

  test('turning it off suspends location rules, and turning it on brings them back', () => {
    const [off, back] = run({ on, rules: [location('r1', [d], { pve1: 0 })] }, flag(false), flag(true));
    expect([off.told, back.told]).toEqual([[], ['vm:104 pve3>pve1 migrate priority']]);
  });

  test('migration stores the rules and failback that the groups stood for', () => {
    const { cluster } = write(legacy, { op: 'migrate-groups' }).end;
    expect(cluster).toMatchObject({ groups: [], options: { 'use-location-rules': true } });
    expect(cluster.rules).toEqual([
      location('ha-group-east', [a], { pve2: 1 }),
      location('ha-group-west', [c], { pve1: 1 }),
    ]);
    expect(cluster.resources.map(({ failback }) => failback)).toEqual([false, true, true, true]);
  });

  test('migration overwrites no rule', () => {
    const sketch = { ...legacy, rules: [separate('ha-group-east', b, d)] };
    expect(() => write(sketch, { op: 'migrate-groups' })).toThrow(refusal('rule-id-taken'));
  });
});
