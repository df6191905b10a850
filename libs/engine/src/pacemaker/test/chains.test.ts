import { changeSchema } from '@berth/model';
import { seeded } from '@berth/testing';
import { range } from 'es-toolkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { turnsOf } from '../assign/turns';
import { colocatedDemand } from '../assign/capacity';
import { ScoreMerger } from '../assign/merge-scores';
import { decide } from '../assign/primitive';
import { compile } from '../config/config';
import { applyChanges } from '../edit/apply';
import { Scheduler } from '../scheduler';
import { EMPTY, follow, INF, node, now, prefer, primitive, properties, setState } from './sketch';

const NODES = ['a', 'b', 'c'];

function schedulerOfChain(length, more = []) {
  const changes = [
    properties({ 'placement-strategy': 'balanced' }),
    ...NODES.map((name) => node(name, { utilization: { cpu: length } })),
    ...range(length).map((i) => primitive(`r${i}`, { utilization: { cpu: 1 } })),
    ...range(1, length).map((i) => follow(`r${i}`, `r${i - 1}`, INF)),
    ...more,
  ];
  const cluster = applyChanges(
    EMPTY.cluster,
    changes.map((change) => changeSchema.parse(change)),
    now,
  ).toCluster();
  return Scheduler.read(cluster, compile(cluster, now), now);
}

const aName = fc.nat(7).map((i) => `r${i}`);
const aNode = fc.constantFrom(...NODES);
const aScore = fc.constantFrom(INF, -INF, 50, -50, 600_000, -600_000);
const aChange = fc.oneof(
  { weight: 4, arbitrary: fc.tuple(aName, aNode, aScore).map((args) => prefer(...args)) },
  fc
    .tuple(fc.uniqueArray(aName, { minLength: 2, maxLength: 2 }), aScore)
    .map(([pair, score]) => follow(...pair, score)),
  aNode.map((name) => setState(name, 'maintenance')),
);

test('merged scores that build on those of the primary equal the walk up the whole chain', () => {
  const mergedScoresOf = (scheduler) =>
    turnsOf(scheduler, new ScoreMerger(scheduler)).map(({ scores }) => [...scores]);
  const property = fc.property(fc.array(aChange, { maxLength: 6 }), (changes) => {
    const scheduler = schedulerOfChain(8, changes);
    const summed = mergedScoresOf(scheduler);
    scheduler.config.chained.length = 0;
    expect(summed).toEqual(mergedScoresOf(scheduler));
  });
  fc.assert(property, seeded(400));
});

test('twice the chain takes twice the weighing', () => {
  const [short, long] = [100, 200].map((length) => schedulerOfChain(length).decided().effort);
  expect(long / short).toBeLessThan(2.1);
});

test('a chain needs room only for the members that are yet to be assigned', () => {
  const scheduler = schedulerOfChain(5);
  const [head, second] = scheduler.resources;
  expect(colocatedDemand(scheduler, head)).toEqual([5]);
  decide(scheduler, head);
  expect(colocatedDemand(scheduler, second)).toEqual([4]);
});
