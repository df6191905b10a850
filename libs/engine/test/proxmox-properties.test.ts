import { preview, simulate } from '@berth/engine';
import { clusterSchema, diffClusters, patchCluster } from '@berth/model';
import { move, NOW, proxmoxHistory, seeded, setOptions, withHardware } from '@berth/testing';
import { cloneDeep } from 'es-toolkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const histories = fc.oneof(proxmoxHistory(), proxmoxHistory({ withGroups: true }));
const forAll = (check) => fc.assert(fc.property(histories, check), seeded(300));
const play = (cluster, steps, more = {}) =>
  preview(simulate(cluster, NOW), { steps, include: ['placement'], ...more }, NOW);
const isAtRest = ({ steps }) => steps.at(-1).settles && steps.at(-1).quorate;

test('a preview leaves its input untouched, and gives the same answer again', () =>
  forAll(({ cluster, steps }) => {
    const original = cloneDeep(cluster);
    const simulation = simulate(cluster, NOW);
    const first = preview(simulation, { steps }, NOW);
    expect(preview(simulation, { steps }, NOW).steps).toEqual(first.steps);
    expect(cluster).toEqual(original);
  }));

test('the order of the document decides nothing', () =>
  forAll(({ cluster, steps }) => {
    const { nodes, resources, rules } = cluster;
    const reversed = {
      ...cluster,
      nodes: nodes.toReversed(),
      resources: resources.toReversed(),
      rules: rules.toReversed(),
    };
    const decided = ({ placement, droppedRules }) => ({ placement, droppedRules });
    expect(play(reversed, steps).steps.map(decided)).toEqual(play(cluster, steps).steps.map(decided));
  }));

test('a state that is stored and compiled afresh goes on as the preview does', () =>
  forAll(({ cluster, steps }) => {
    const whole = play(cluster, steps);
    fc.pre(whole.steps.every(({ settles }) => settles));
    let stored = cluster;
    for (const [i, step] of steps.entries()) {
      const single = play(stored, [step]);
      expect(single.steps[0]).toEqual(whole.steps[i]);
      stored = clusterSchema.parse(JSON.parse(JSON.stringify(single.end.cluster)));
    }
  }));

test('a step that revisits only what a change can reach equals one that visits all', () => {
  const withGuests = proxmoxHistory().chain(({ cluster, steps }) =>
    withHardware(cluster).map((known) => ({ cluster: known, steps })),
  );
  const check = ({ cluster, steps }) => {
    let simulation = simulate(cluster, NOW);
    for (const { changes } of steps) {
      const { outcome, next } = simulation.step(changes, { now: NOW });
      // A new option makes the manager visit every service.
      const full = simulate(simulation.cluster, NOW).step([...changes, setOptions({})], { now: NOW });
      fc.pre(outcome.settles);
      expect([outcome, next.cluster]).toEqual([full.outcome, full.next.cluster]);
      const compiled = (state) => [state.standing(), state.scores(), JSON.stringify(state.requirements())];
      expect(compiled(next)).toEqual(compiled(simulate(next.cluster, NOW)));
      simulation = next;
    }
  };
  fc.assert(fc.property(fc.oneof(histories, withGuests), check), seeded(400));
});

test('a settled cluster moves nothing more', () =>
  forAll(({ cluster, steps }) => {
    const played = play(cluster, steps);
    fc.pre(isAtRest(played));
    const { outcome, next } = played.end.step([], { now: NOW });
    expect(outcome.moves).toEqual([]);
    expect(next.cluster).toEqual(played.end.cluster);
  }));

test('the moves lead from where each resource was to where it is', () =>
  forAll(({ cluster, steps }) => {
    const played = play(cluster, steps);
    fc.pre(played.steps.every(({ settles }) => settles));
    const nodes = new Map(cluster.resources.map(({ id, node }) => [id, node]));
    for (const { resource, from, to, reason } of played.steps.flatMap(({ moves }) => moves)) {
      expect(from).toBe(nodes.get(resource));
      expect(reason.message).not.toBe('');
      nodes.set(resource, to);
    }
    expect(played.end.cluster.resources.map(({ id, node }) => [id, node])).toEqual([...nodes]);
  }));

test('the manager chooses no node that a strict rule in force leaves out', () =>
  forAll(({ cluster, steps }) => {
    fc.pre(cluster.groups.length === 0);
    const [{ end, steps: results }, last] = [play(cluster, steps), steps.length - 1];
    const strict = end.cluster.rules.filter(
      ({ id, strict }) => strict && !results[last].droppedRules.includes(id),
    );
    for (const { resource, to } of results[last].moves) {
      for (const rule of strict.filter(({ resources }) => resources.includes(resource))) {
        expect(Object.keys(rule.nodes)).toContain(to);
      }
    }
  }));

test("each move's explanation marks its target, and refuses it nothing", () =>
  forAll(({ cluster, steps }) => {
    const explain = cluster.resources.map(({ id }) => id);
    for (const { moves, explanations, settles } of play(cluster, steps, { explain }).steps) {
      for (const [resource, to] of new Map(settles ? moves.map((item) => [item.resource, item.to]) : [])) {
        expect(explanations[resource].verdicts.filter(({ chosen }) => chosen)).toMatchObject([
          { node: to, refusals: [] },
        ]);
      }
    }
  }));

test('a motion check says what the move then does', () =>
  forAll(({ cluster, steps }) => {
    const { end } = play(cluster, steps);
    const { id } = cluster.resources[0];
    for (const { node, blockers } of end.motion(id)) {
      const { refusedMoves } = end.step([move(id, node)], { now: NOW }).outcome;
      expect(refusedMoves.flatMap((refused) => refused.blockers)).toEqual(blockers);
    }
  }));

test('migrating the groups changes no later decision', () =>
  fc.assert(
    fc.property(proxmoxHistory({ withGroups: true }), ({ cluster, steps }) => {
      const events = steps.map(({ changes }) => ({ changes: changes.filter(({ op }) => op !== 'put-rule') }));
      const after = (changes) => play(cluster, [{ changes }, ...events]).steps;
      expect(after([{ op: 'migrate-groups' }])).toEqual(after([]));
    }),
    seeded(),
  ));

test('a diff patches one state into the other', () =>
  forAll(({ cluster, steps }) => {
    const after = play(cluster, steps).end.cluster;
    expect(patchCluster(cluster, diffClusters(cluster, after))).toEqual(after);
  }));
