import { objectToWrite, preview, simulate } from '@berth/engine';
import { move, NOW, proxmoxHistory, seeded } from '@berth/testing';
import { countBy } from 'es-toolkit';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { context, inTrouble, step, tightCluster } from '../test/support';
import { rescue } from './rescue';

/** Every sequence of manual moves, of every resource, with no shortcut. */
function fewestMovesByForce(start) {
  const seen = new Set();
  let frontier = [start];
  for (let length = 0; frontier.length > 0; length++) {
    if (frontier.some((state) => inTrouble(state).length === 0)) return length;
    frontier = frontier
      .flatMap((state) =>
        state.cluster.resources.flatMap(({ id }) =>
          state
            .motion(id)
            .flatMap(({ node, blockers }) => (blockers.length > 0 ? [] : step(state, move(id, node)))),
        ),
      )
      .filter(
        ({ next, outcome }) => outcome.settles && seen.size < seen.add(JSON.stringify(next.placement())).size,
      )
      .map(({ next }) => next);
  }
  return undefined;
}

/** Whether any assignment of the resources to the nodes meets the rules as they are written. */
function canHoldByForce(ids, nodes, rules, chosen = {}) {
  const [id, ...rest] = ids;
  if (id) return nodes.some((node) => canHoldByForce(rest, nodes, rules, { ...chosen, [id]: node }));
  return rules.every((rule) => {
    const places = rule.resources.map((member) => chosen[member]);
    if (rule.type === 'location') return !rule.strict || places.every((node) => node in rule.nodes);
    return new Set(places).size === (rule.affinity === 'together' ? 1 : places.length);
  });
}

function run({ cluster, event }) {
  const start = simulate(cluster, NOW);
  return { found: rescue(start, [event], context()), struck: step(step(start).next, event).next };
}

function expectToHold(struck, { steps }, left = []) {
  const replayed = preview(struck, { steps }, NOW);
  expect(objectToWrite(struck, steps, replayed.steps)).toBeUndefined();
  expect(inTrouble(replayed.end)).toEqual(left);
}

describe('rescue, on random clusters', () => {
  it('takes as few moves as a search of every sequence, and edits only where that finds none', () => {
    const outcomes = [];
    fc.assert(
      fc.property(
        tightCluster({ mostResources: 5, states: ['started', 'started', 'started', 'stopped'] }),
        (sample) => {
          const { found, struck } = run(sample);
          outcomes.push(found.outcome);
          const byMoves = ['not-needed', 'moves'].includes(found.outcome) ? found.steps.length : undefined;
          expect(byMoves).toBe(fewestMovesByForce(struck));
          if (found.outcome !== 'impossible') expectToHold(struck, found);
          if (found.bestEffort) expectToHold(struck, found.bestEffort, found.bestEffort.left);
        },
      ),
      seeded(300),
    );
    for (const kind of ['moves', 'edits', 'impossible'])
      expect(countBy(outcomes, String)[kind]).toBeGreaterThan(4);
  });

  it('is impossible exactly where no assignment meets the rules, and names a minimal set', () => {
    fc.assert(
      fc.property(tightCluster(), (sample) => {
        const { found, struck } = run(sample);
        const { resources, nodes, rules } = struck.cluster;
        const ids = resources.map(({ id }) => id);
        const left = nodes.filter(({ state }) => state === 'online').map(({ name }) => name);
        const canHold = (names) =>
          canHoldByForce(
            ids,
            left,
            rules.filter(({ id }) => names.includes(id)),
          );
        const inForce = rules
          .map(({ id }) => id)
          .filter((id) => !struck.standing().droppedRules.includes(id));

        expect(found.outcome).not.toBe('unknown');
        expect(found.outcome === 'impossible').toBe(!canHold(inForce));
        if (found.outcome !== 'impossible') return;
        expect(canHold(found.rules)).toBe(false);
        for (const spared of found.rules)
          expect(canHold(found.rules.filter((id) => id !== spared))).toBe(true);
      }),
      seeded(200),
    );
  });

  it('gives plans that hold after any history, with broken and dropped rules', () => {
    fc.assert(
      fc.property(proxmoxHistory({ withGroups: true }), ({ cluster, steps }) => {
        const start = preview(simulate(cluster, NOW), { steps: steps.slice(0, -1) }, NOW).end;
        const { changes } = steps.at(-1);
        const found = rescue(start, changes, context());
        const { next, outcome } = step(step(start).next, ...changes);
        if (found.steps.length > 0 && outcome.settles) expectToHold(next, found);
      }),
      seeded(200),
    );
  });
});
