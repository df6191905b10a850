import { expect, test } from 'vitest';
import { simulate } from '../../simulate';
import {
  actionsOf,
  cluster,
  EXAMPLE,
  follow,
  holder,
  imported,
  INF,
  now,
  order,
  primitive,
  setAttribute,
  setState,
  step,
  where,
} from './sketch';

const request = (resource, state) => ({ op: 'set-resource-state', resource, state });
const after = (start, ...steps) => steps.reduce((from, changes) => step(from, changes).next, start);
const scoresOf = ({ cluster: { nodes } }, id) => nodes.map(({ status }) => status.attributes[`master-${id}`]);
const stored = (simulation) => simulate(JSON.parse(JSON.stringify(simulation.cluster)), now);

const DATABASE = [
  holder('clone', 'dbs', { promotable: true }),
  primitive('db', { parent: 'dbs' }),
  primitive('address'),
  follow('address', 'dbs', INF, { withRole: 'Promoted' }),
  order('dbs', 'address', { firstAction: 'promote', secondAction: 'start' }),
];

test('a clone that has never run is started and promoted, on an assumption', () => {
  const transition = step(cluster(), DATABASE);
  expect(where(transition.next)).toEqual({ db: 'a* b c', address: 'a' });
  expect(transition.outcome).toMatchObject({
    settles: true,
    troubles: [],
    assumptions: [{ code: 'promotion-score' }],
  });
  expect(actionsOf(transition).slice(3)).toEqual(['promote db a', 'start address a']);
});

test('without agents, a step is one run and sets no score', () => {
  const stopped = after(cluster(...DATABASE), [request('dbs', 'stopped')]);
  const { next, outcome } = stopped.step([request('dbs', 'started')], { now, agents: false });
  expect([where(next), outcome.assumptions]).toEqual([{ db: 'a b c', address: '' }, []]);
});

test('a former primary that returns from standby does not take over again', () => {
  const back = after(cluster(...DATABASE), [setState('a', 'maintenance')], [setState('a', 'online')]);
  expect(where(back)).toEqual({ db: 'a b* c', address: 'b' });
  expect(scoresOf(back, 'db')).toEqual(['5', '10', '5']);
});

test('there is a primary after each node has been rebooted in turn, and after quorum returns', () => {
  const reboots = ['a', 'b', 'c'].flatMap((name) => [
    [setState(name, 'offline')],
    [setState(name, 'online')],
  ]);
  const rebooted = after(cluster(...DATABASE), ...reboots);
  expect(where(rebooted)).toEqual({ db: 'a* b c', address: 'a' });
  const quorate = after(
    rebooted,
    [setState('a', 'offline'), setState('b', 'offline')],
    [setState('b', 'online')],
  );
  expect(quorate.placement().db.promoted).toHaveLength(1);
});

test("the cluster's own scores come back after a stop, also once it has been stored", () => {
  const clone = imported(EXAMPLE).cluster.resources.find(({ kind }) => kind === 'clone').id;
  const stopped = stored(after(imported(EXAMPLE), [request(clone, 'stopped')]));
  expect(scoresOf(stopped, 'postgres')).toEqual([undefined, undefined, undefined]);
  expect(scoresOf(after(stopped, [request(clone, 'started')]), 'postgres').sort()).toEqual([
    '100',
    '1000',
    '50',
  ]);
});

test('a secondary that must never be promoted stays so, through a restart and a reboot', () => {
  const start = imported(EXAMPLE.replace(/(name="master-postgres" value=")(100|50)"/g, '$1-INFINITY"'));
  const cycled = after(
    start,
    [setState('db2', 'maintenance')],
    [setState('db2', 'online')],
    [setState('db3', 'offline')],
    [setState('db3', 'online')],
  );
  expect(step(cycled, [setState('db1', 'offline')]).outcome.hazards).toMatchObject([
    { code: 'no-promoted-instance' },
  ]);
});

test('scores that are permanent attributes are left alone', () => {
  const { next, outcome } = step(cluster(), [...DATABASE, setAttribute('c', 'master-db', 7)]);
  expect([where(next).db, outcome.assumptions]).toEqual(['a b c*', []]);
});
