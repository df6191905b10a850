import { seeded } from '@berth/testing';
import { range } from 'es-toolkit';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { simulate } from '../../simulate';
import { Baseline } from '../baseline';
import { compile } from '../config/config';
import { applyChanges } from '../edit/apply';
import { Scheduler } from '../scheduler';
import {
  EMPTY,
  follow,
  holder,
  INF,
  node,
  now,
  order,
  prefer,
  primitive,
  properties,
  rule,
  setAttribute,
  setState,
  step,
} from './sketch';

afterEach(() => vi.restoreAllMocks());

const NODES = ['a', 'b', 'c', 'd', 'e', 'f'];
const SINGLES = range(14).map((i) => `r${i}`);
const PRIMITIVES = [...SINGLES, 'first', 'last'];
const aNode = fc.constantFrom(...NODES);
const aPrimitive = fc.constantFrom(...PRIMITIVES);
const aName = fc.constantFrom(...PRIMITIVES, 'group');
const aPair = fc.uniqueArray(aName, { minLength: 2, maxLength: 2 });
const aScore = fc.constantFrom(INF, -INF, INF, -INF, 100, 50, 200, -100, -300, 600_000, -600_000);
const often = (weight, arbitrary) => ({ weight, arbitrary });

const where = (resource, score, operation, value) =>
  rule('scored-location', `${resource}-where`, {
    resource,
    clauses: [
      { score, when: { test: 'all', of: [{ test: 'attribute', attribute: 'zone', operation, value }] } },
    ],
  });

const aLocation = fc.oneof(
  often(
    3,
    fc.tuple(aName, aNode, aScore).map((args) => prefer(...args)),
  ),
  fc
    .tuple(aName, aScore, fc.constantFrom('eq', 'ne'), fc.constantFrom('1', '2'))
    .map((args) => where(...args)),
);
const aConstraint = fc.oneof(
  often(6, aLocation),
  often(
    8,
    fc
      .tuple(aPair, aScore, fc.constantFrom({}, {}, { influence: false }))
      .map(([pair, ...rest]) => follow(...pair, ...rest)),
  ),
  fc.tuple(aPair, aScore).map(([pair, score]) => follow(...pair, score, { nodeAttribute: 'zone' })),
  aPair.map((pair) => order(...pair)),
  often(
    3,
    aName.map((resource) => where(resource, -INF, 'ne', '1')),
  ),
  fc
    .tuple(aName, fc.constantFrom('stopped', 'ignored'))
    .map(([resource, state]) => ({ op: 'set-resource-state', resource, state })),
);
const anEvent = fc.oneof(
  often(
    10,
    fc.tuple(aNode, fc.constantFrom('online', 'offline', 'maintenance')).map((args) => setState(...args)),
  ),
  often(2, aLocation),
  often(
    2,
    fc.tuple(aName, aNode).map(([resource, name]) => ({ op: 'move-resource', resource, node: name })),
  ),
  fc.tuple(aPrimitive, aNode).map(([resource, name]) => ({ op: 'fail-resource', resource, node: name })),
  often(
    2,
    fc
      .tuple(
        aNode,
        fc.constantFrom(['zone', 1], ['zone', 2], ['#health', 'red'], ['#health', 7], ['maintenance', true]),
      )
      .map(([name, pair]) => setAttribute(name, ...pair)),
  ),
  fc
    .tuple(aNode, fc.nat(12))
    .map(([name, cpu]) => ({ op: 'set-node', node: name, settings: { utilization: { cpu: String(cpu) } } })),
  aConstraint,
);
const aStory = fc.record({
  strategy: fc.constantFrom('default', 'utilization', 'balanced', 'balanced', 'minimal'),
  room: fc.constantFrom(7, 10, 50, 50),
  stickiness: fc.array(fc.constantFrom(100, 100, 100, 100, 0, 200, INF, INF), {
    minLength: 14,
    maxLength: 14,
  }),
  constraints: fc.array(aConstraint, { maxLength: 12, size: 'max' }),
  steps: fc.array(fc.array(anEvent, { minLength: 1, maxLength: 2 }), { minLength: 6, maxLength: 6 }),
});

/** The cluster as a real one records it: every node also remembers its probe of what runs elsewhere. */
function startOf({ strategy, room, stickiness, constraints }) {
  const { cluster } = step(EMPTY, [
    properties({ 'placement-strategy': strategy, 'node-health-strategy': 'progressive' }),
    ...NODES.map((name, i) => node(name, { zone: i % 3, utilization: { cpu: room + (i % 2) } })),
    ...SINGLES.map((id, i) =>
      primitive(id, {
        'resource-stickiness': stickiness[i],
        priority: Number(i === 9),
        utilization: { cpu: 1 + (i % 3) },
      }),
    ),
    holder('group', 'group', { 'resource-stickiness': 100 }),
    primitive('first', { parent: 'group' }),
    primitive('last', { parent: 'group', utilization: { cpu: 2 } }),
    holder('clone', 'pings', { 'clone-max': 2 }),
    primitive('ping', { parent: 'pings' }),
    ...constraints,
  ]).next;
  const operations = [{ name: 'monitor', interval: 0, call: 1, code: 7, expected: 7, status: 0 }];
  const probed = (resource) => ({
    ...resource,
    history: NODES.map(
      (name) => resource.history.find((record) => record.node === name) ?? { node: name, operations },
    ),
  });
  return {
    ...cluster,
    resources: cluster.resources.map((one) => (SINGLES.includes(one.id) ? probed(one) : one)),
  };
}

/** Each step is taken both from the start and from the step before it. */
function reportsOf(cluster, steps) {
  const start = simulate(cluster, now);
  let latest = start;
  return steps.flatMap((changes, i) =>
    [start, latest].map((from) => {
      const { outcome, next } = step(from, changes);
      latest = next;
      const asked = i % 3 === 2 && [next.explain([SINGLES[i]]), next.motion(SINGLES[i]), next.ruleStates()];
      return JSON.stringify([outcome, next.cluster, next.placement(), next.loads(), asked]);
    }),
  );
}

test('a step that skips what is settled equals a run of the whole cluster', () => {
  const property = fc.property(aStory, (story) => {
    const cluster = startOf(story);
    const partial = reportsOf(cluster, story.steps);
    const noBaseline = vi.spyOn(Baseline.prototype, 'stillSettled').mockReturnValue(undefined);
    const whole = reportsOf(cluster, story.steps);
    noBaseline.mockRestore();
    for (const [i, report] of partial.entries())
      if (report !== whole[i]) expect(JSON.parse(report)).toEqual(JSON.parse(whole[i]));
  });
  fc.assert(property, seeded(60));
});

test('with any nodes away and back, it assigns in the same order and to the same nodes as a whole run', () => {
  const outages = NODES.flatMap((one, i) => NODES.slice(i).map((other) => [one, other]));
  const assignmentsOf = ({ record }) => `${record.order.roots.join()} ${record.bookings.nodes.join()}`;
  const property = fc.property(aStory, (story) => {
    const start = startOf(story);
    const config = compile(start, now);
    const expectWholeRun = (cluster, earlier) => {
      const partial = Scheduler.read(cluster, config, now, { baseline: earlier.asBaseline() }).decided();
      expect(assignmentsOf(partial)).toBe(assignmentsOf(Scheduler.read(cluster, config, now).decided()));
      return partial;
    };
    const first = Scheduler.read(start, config, now);
    for (const [i, nodes] of outages.entries()) {
      const changes = nodes.map((name) => setState(name, i % 2 ? 'offline' : 'maintenance'));
      expectWholeRun(start, expectWholeRun(applyChanges(start, changes, now).toCluster(), first));
    }
  });
  fc.assert(property, seeded(150));
});

test.each([
  ['a failure', setState('a', 'offline'), ['r0', 'r1', 'r6']],
  ['a standby', setState('c', 'maintenance'), ['r2', 'r8']],
  ['a location rule', prefer('r3', 'a', 500), ['r3']],
  ['a manual move', { op: 'move-resource', resource: 'r4', node: 'a' }, ['r4']],
])('%s visits only what it can reach', (_, change, reached) => {
  const ids = SINGLES.slice(0, 12);
  const start = step(EMPTY, [
    properties({ 'placement-strategy': 'balanced' }),
    ...NODES.map((name) => node(name)),
    ...ids.map((id) => primitive(id, { 'resource-stickiness': 100 })),
    ...ids.map((id, i) => prefer(id, NODES[i % 6], 10)),
    follow('r1', 'r0', -INF),
  ]).next;
  for (let i = 0; i < 5; i++) step(start, []);
  const read = vi.spyOn(Scheduler, 'read');
  expect(step(start, [change]).outcome.moves).not.toEqual([]);
  const visited = read.mock.results.flatMap(({ value }) => value.resources.map(({ spec }) => spec.id));
  expect([...new Set(visited)]).toEqual(reached);
});
