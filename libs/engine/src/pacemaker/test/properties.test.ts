import { exportFiles, importFiles } from '@berth/formats';
import { clusterSchema } from '@berth/model';
import { seeded } from '@berth/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { simulate } from '../../simulate';
import { addScores } from '../score-table';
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
  setAttribute,
  setState,
  step,
} from './sketch';

const NODES = ['a', 'b', 'c', 'd'];
const PRIMITIVES = ['p', 'q', 'r', 'first', 'last', 'db'];
const aNode = fc.constantFrom(...NODES);
const aName = fc.constantFrom('p', 'q', 'r', 'group', 'last', 'dbs');
const aPair = fc.uniqueArray(aName, { minLength: 2, maxLength: 2 });
const aScore = fc.constantFrom(INF, -INF, 1, 50, 200, -30, 500_000);

const aChange = fc.oneof(
  fc.tuple(aName, aNode, aScore).map((args) => prefer(...args)),
  fc.tuple(aPair, aScore).map(([pair, score]) => follow(...pair, score)),
  aPair.map((pair) => order(...pair)),
  fc.tuple(aNode, fc.constantFrom('online', 'offline', 'maintenance')).map((args) => setState(...args)),
  fc.tuple(aNode, fc.nat(100)).map(([name, score]) => setAttribute(name, 'master-db', score)),
  fc
    .constantFrom('default', 'utilization', 'balanced', 'minimal')
    .map((strategy) => properties({ 'placement-strategy': strategy })),
  fc.tuple(aName, aNode).map(([resource, name]) => ({ op: 'move-resource', resource, node: name })),
  fc
    .tuple(fc.constantFrom(...PRIMITIVES), aNode)
    .map(([resource, name]) => ({ op: 'fail-resource', resource, node: name })),
  aName.map((resource) => ({ op: 'set-resource', resource, settings: { comment: 'noted' } })),
  aPair.map((pair) => order(...pair, { secondAction: 'stop' })),
);
const aHistory = fc.array(fc.array(aChange, { maxLength: 6, size: 'max' }), { minLength: 1, maxLength: 4 });

const size = { utilization: { cpu: 2 } };
const START = step(EMPTY, [
  ...NODES.map((name) => node(name, { utilization: { cpu: 5 } })),
  primitive('p', { ...size, 'resource-stickiness': 100, parameters: { password: 'a<b & "c"' } }),
  primitive('q', { ...size, 'allow-migrate': true }),
  primitive('r'),
  holder('group', 'group', { 'resource-stickiness': 10 }),
  primitive('first', { parent: 'group' }),
  primitive('last', { ...size, parent: 'group' }),
  holder('clone', 'dbs', { promotable: true, 'clone-max': 3 }),
  primitive('db', { parent: 'dbs' }),
]).next;

function forEachStep(check, { agents = true } = {}) {
  const property = fc.property(aHistory, (history) => {
    let before = START;
    for (const changes of history) {
      const transition = step(before, changes, PRIMITIVES, agents);
      check(transition, before, changes);
      before = transition.next;
    }
  });
  fc.assert(property, seeded(120));
}

test('the parts of every score add up to it, and a node that is passed over for a negative one has a refusal', () => {
  forEachStep(
    ({ explanations, scores }) => {
      const reported = scores();
      for (const { resource, verdicts } of explanations) {
        expect(
          verdicts.map(({ parts }) => parts.reduce((sum, { value }) => addScores(sum, value), 0)),
        ).toEqual(verdicts.map(({ score }) => score));
        expect(verdicts.map(({ score }) => score)).toEqual(Object.values(reported[resource]));
        for (const { score, parts } of verdicts.flatMap(({ promotion }) => promotion ?? []))
          expect(parts.reduce((sum, { value }) => addScores(sum, value), 0)).toBe(score);
        expect(verdicts.filter(({ score, refusals }) => score < 0 && refusals.length === 0)).toEqual([]);
      }
    },
    { agents: false },
  );
});

test('a state that is stored as JSON and compiled afresh takes the same step, explained or not', () => {
  forEachStep(({ outcome, next }, before, changes) => {
    const stored = clusterSchema.parse(JSON.parse(JSON.stringify(before.cluster)));
    const again = step(simulate(stored, now), changes);
    expect(again.outcome).toEqual(outcome);
    expect(again.next.cluster).toEqual(next.cluster);
  });
});

test('a state reports the same whether or not its run has been carried to the end', () => {
  forEachStep(({ next }) => {
    const reports = (simulation) => [
      simulation.loads(),
      simulation.placement(),
      simulation.standing().troubles,
    ];
    const decided = simulate(next.cluster, now);
    decided.scores();
    expect(reports(simulate(next.cluster, now))).toEqual(reports(decided));
  });
});

test('an export imports as a cluster that stands and scores the same, and exports the same again', () => {
  forEachStep(({ next }) => {
    const { files } = exportFiles(next.cluster, { withSecrets: true });
    const { cluster } = importFiles(files);
    const twin = simulate(cluster, now);
    expect([twin.placement(), twin.scores(), cluster.secrets]).toEqual([
      next.placement(),
      next.scores(),
      next.cluster.secrets,
    ]);
    expect(exportFiles(cluster, { withSecrets: true }).files).toEqual(files);
  });
});

test('nothing stays on a node that is down or in standby, and what is stranded has a reason', () => {
  forEachStep(({ next, outcome }) => {
    const out = next.cluster.nodes.filter(({ state }) => state !== 'online').map(({ name }) => name);
    expect(
      Object.values(next.placement())
        .flatMap(({ nodes }) => nodes)
        .filter((name) => out.includes(name)),
    ).toEqual([]);
    expect(outcome.troubles.filter(({ reasons }) => reasons.length === 0)).toEqual([]);
  });
});
