import { simulate } from '@berth/engine';
import { changeSchema, EMPTY_PACEMAKER_CLUSTER } from '@berth/model';
import { maintain, move, NOW, pcmk, seeded } from '@berth/testing';
import { countBy } from 'es-toolkit';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { context, follow as carryOut, step } from '../test/support';
import { troublesOf } from '../troubles';
import { rescue } from './rescue';

const { follow, holder, INF, node, order, prefer, primitive, properties, rule, setAttribute } = pcmk;

const NODES = ['a', 'b', 'c'];
const SITES = { a: 'east', b: 'west', c: 'west' };

function cluster(...changes) {
  const all = [properties({}), ...NODES.map((name) => node(name, { site: SITES[name] })), ...changes];
  const empty = simulate(EMPTY_PACEMAKER_CLUSTER, NOW);
  return step(step(empty, ...all.map((change) => changeSchema.parse(change))).next).next;
}

const clone = (id, meta) => [holder('clone', `${id}s`, meta), primitive(id, { parent: `${id}s` })];
const loseA = (start) => rescue(start, [maintain('a')], context());
const leftAfter = (start, plan) => troublesOf(carryOut(step(start, maintain('a')).next, plan));

describe('rescue on Pacemaker', () => {
  it('promotes another instance for what follows the promoted one', () => {
    const start = cluster(
      ...clone('db', { promotable: true }),
      setAttribute('a', 'master-db', 10),
      primitive('vip'),
      follow('vip', 'dbs', INF, { withRole: 'Promoted' }),
      prefer('vip', 'b', -INF),
    );
    expect(loseA(start)).toMatchObject({ outcome: 'moves', instructions: ['Move db to c.'] });
  });

  it('gives up a score that keeps a clone off the last nodes', () => {
    const start = cluster(...clone('web'), prefer('webs', 'b', -50), prefer('webs', 'c', -INF));
    const found = loseA(start);
    expect(found).toMatchObject({ outcome: 'edits', instructions: ['Disable webs-on-b.'] });
    expect(leftAfter(start, found)).toEqual([]);
  });

  it('lets a clone onto a node of an opt-in cluster', () => {
    const start = cluster(
      properties({ 'symmetric-cluster': false }),
      ...clone('web'),
      prefer('webs', 'a', 0),
    );
    expect(loseA(start)).toMatchObject({ outcome: 'edits', instructions: ['Draw webs to b.'] });
  });

  it('moves past the ban that an earlier move left, and into an opt-in cluster', () => {
    const ban = (name) =>
      rule('scored-location', `cli-ban-vm-on-${name}`, { resource: 'vm', node: name, score: -INF });
    expect(loseA(cluster(primitive('vm'), ban('b'), ban('c'))).outcome).toBe('moves');
    const optIn = cluster(properties({ 'symmetric-cluster': false }), primitive('vm'), prefer('vm', 'a', 0));
    expect(loseA(optIn).outcome).toBe('moves');
  });

  it.each([
    [
      'an order after a stopped resource',
      [primitive('fs', { 'target-role': 'Stopped' }), order('fs', 'vm'), prefer('vm', 'b', 5)],
      ['fs-then-vm'],
    ],
    [
      'a separation by site',
      [primitive('twin'), follow('vm', 'twin', -INF, { nodeAttribute: 'site' })],
      ['vm-with-twin'],
    ],
    [
      'a clone that runs only where its follower may not',
      [
        ...clone('fs'),
        follow('vm', 'fss', INF),
        prefer('fss', 'b', -INF),
        prefer('vm', 'c', -INF),
        order('fss', 'vm'),
      ],
      ['fss-on-b', 'vm-on-c', 'vm-with-fss'],
    ],
    [
      'exclusive discovery',
      [rule('scored-location', 'only', { resource: 'vm', node: 'a', score: 0, discovery: 'exclusive' })],
      ['only'],
    ],
  ])('names %s as impossible', (_, changes, rules) => {
    expect(loseA(cluster(primitive('vm'), ...changes))).toMatchObject({
      outcome: 'impossible',
      rules,
      contradictions: [{ minimal: true }],
    });
  });

  it('says so where no rule is the cause', () => {
    const start = cluster(primitive('vm'), prefer('vm', 'a', 5));
    const unmanaged = step(start, { op: 'set-resource-state', resource: 'vm', state: 'ignored' }).next;
    expect(loseA(unmanaged)).toMatchObject({
      outcome: 'impossible',
      rules: [],
      message: expect.stringMatching(/^No rule is in the way of vm.*For vm: It is unmanaged/),
    });
  });
});

describe('rescue on random Pacemaker clusters', () => {
  const NAMES = ['p', 'q', 'group', 'dbs', 'webs'];
  const RESOURCES = [
    primitive('p', { 'resource-stickiness': 100 }),
    primitive('q', { 'resource-stickiness': INF }),
    holder('group', 'group'),
    primitive('first', { parent: 'group' }),
    primitive('last', { parent: 'group' }),
    ...clone('db', { promotable: true, 'clone-max': 2 }),
    ...clone('web', { 'clone-max': 1 }),
  ];
  const aNode = fc.constantFrom(...NODES);
  const aPair = fc.shuffledSubarray(NAMES, { minLength: 2, maxLength: 2 });
  const aChange = fc.oneof(
    fc
      .tuple(fc.constantFrom(...NAMES), aNode, fc.constantFrom(-INF, -INF, -50, -50, 200, INF))
      .map((args) => prefer(...args)),
    fc
      .tuple(aPair, fc.constantFrom(INF, -INF, -300), fc.boolean(), fc.boolean())
      .map(([[follower, leader], score, byRole, bySite]) =>
        follow(follower, leader, score, {
          ...(byRole && leader === 'dbs' && { withRole: 'Promoted' }),
          ...(bySite && score < 0 && { nodeAttribute: 'site' }),
        }),
      ),
    aPair.map(([second, first]) =>
      order(first, second, first === 'dbs' ? { firstAction: 'promote', secondAction: 'start' } : {}),
    ),
    // No move outweighs a score that keeps a plain clone off a node.
    aNode.map((name) => prefer('webs', name, -50)),
    aNode.map((name) => setAttribute(name, 'master-db', 10)),
  );
  const aCluster = fc
    .array(aChange, { minLength: 3, maxLength: 8 })
    .map((changes) => cluster(...RESOURCES, ...changes));

  /** Every sequence of up to two moves. */
  function fewestMovesByForce(start) {
    const known = start
      .standing()
      .troubles.filter(({ kind }) => kind === 'error')
      .map(({ resource }) => resource);
    const isRescued = (state) =>
      state.standing().troubles.every(({ resource, kind }) => kind === 'error' && known.includes(resource));
    const movesFrom = (state) =>
      ['p', 'q', 'first', 'last', 'db'].flatMap((id) =>
        state
          .motion(id)
          .flatMap((option) => (option.blockers.length > 0 ? [] : step(state, move(id, option.node)).next)),
      );
    if (isRescued(start)) return 0;
    const afterOne = movesFrom(start);
    if (afterOne.some(isRescued)) return 1;
    return afterOne.some((state) => movesFrom(state).some(isRescued)) ? 2 : undefined;
  }

  it('always decides, agrees with a search of every short sequence, and gives plans that hold', () => {
    const outcomes = [];
    fc.assert(
      fc.property(aCluster, (start) => {
        const found = loseA(start);
        outcomes.push(found.outcome);
        expect(found.outcome).not.toBe('unknown');
        const isShort = ['not-needed', 'moves'].includes(found.outcome) && found.steps.length <= 2;
        expect(isShort ? found.steps.length : undefined).toBe(
          fewestMovesByForce(step(start, maintain('a')).next),
        );
        if (found.outcome !== 'impossible') expect(leftAfter(start, found)).toEqual([]);
      }),
      seeded(150),
    );
    for (const kind of ['moves', 'edits', 'impossible'])
      expect(countBy(outcomes, String)[kind]).toBeGreaterThan(2);
  });
});
