import { preview, simulate } from '@berth/engine';
import { fail, maintain, NOW, proxmoxCluster, proxmoxHistory, seeded } from '@berth/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { advance, SNAPSHOT_PARTS } from '../../cluster/snapshot';
import { layOut } from './layout';

function boardAfter(cluster, steps) {
  const start = simulate(cluster);
  const { steps: results, end } = preview(start, { steps, include: [...SNAPSHOT_PARTS] }, NOW);
  const snapshots = [
    { ...start.standing(), cluster, placement: start.placement(), loads: start.loads(), ruleStates: [] },
  ];
  for (const result of results) snapshots.push(advance(snapshots.at(-1), result));
  return { ...layOut(snapshots.at(-2), snapshots.at(-1), results.at(-1)), end };
}

const changesOn = ({ chips }) =>
  chips.map(({ resource, change }) => [resource.id, change?.kind, change?.node, change?.action]);

test('a move shows where it leaves and where it arrives, and whether it restarts', () => {
  const cluster = proxmoxCluster({ on: { pve1: ['ct:101'], pve2: ['vm:100'], pve3: ['vm:102'] } });
  const [pve1, , pve3] = boardAfter(cluster, [{ changes: [maintain('pve1'), maintain('pve2')] }]).cards;
  expect(changesOn(pve1)).toEqual([['ct:101', 'leaving', 'pve3', 'relocate']]);
  expect(changesOn(pve3)).toEqual([
    ['ct:101', 'arriving', 'pve1', 'relocate'],
    ['vm:100', 'arriving', 'pve2', 'migrate'],
    ['vm:102', undefined, undefined, undefined],
  ]);
});

test('what is stranded stays on its node, marked', () => {
  const cluster = proxmoxCluster({ on: { pve1: ['vm:100'], pve2: [], pve3: [] } });
  const [pve1] = boardAfter(cluster, [{ changes: [fail('pve1'), fail('pve2')] }]).cards;
  expect(pve1.chips).toMatchObject([{ trouble: 'stranded' }]);
});

test('after any steps, every resource is on the card of the node that the engine says', () => {
  fc.assert(
    fc.property(proxmoxHistory(), ({ cluster, steps }) => {
      const { cards, end } = boardAfter(cluster, steps);
      const shown = cards.flatMap(({ node, chips }) =>
        chips
          .filter(({ change }) => change?.kind !== 'leaving')
          .map(({ resource, state }) => [resource.id, { nodes: [node.name], state }]),
      );
      expect(shown).toHaveLength(cluster.resources.length);
      expect(Object.fromEntries(shown)).toEqual(end.placement());
    }),
    seeded(),
  );
});
