import { simulate } from '@berth/engine';
import {
  diskOn,
  fail,
  GiB,
  INFRASTRUCTURE,
  isoOn,
  location,
  maintain,
  mapped,
  NOW,
  replicatedTo,
  seeded,
  smallProxmoxCluster,
  together,
  withHardware,
} from '@berth/testing';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { advise } from '../advice/advice';
import { followRecipe } from '../recipes/recipe';
import { preventions } from '../rescue/prevention';
import { rescue } from '../rescue/rescue';
import { safeguards } from '../resilience/safeguards';
import { blockedByPartner, context, follow, sketch, step, tightCluster } from '../test/support';
import { exposedGuests } from './exposure';
import { strictRules } from './strict-rules';

const equipped = (on, hardware, more = {}) =>
  sketch({
    on,
    infrastructure: INFRASTRUCTURE,
    hardware: {
      ...Object.fromEntries(
        Object.values(on)
          .flat()
          .map((id) => [id, diskOn('pool')]),
      ),
      ...hardware,
    },
    ...more,
  });
const finding = (simulation, code = 'cannot-start') =>
  advise(simulation, context()).findings.find((one) => one.code === code);
const fixed = (simulation) => follow(simulation, finding(simulation).fixes[0]);
const local = diskOn('local-lvm');
const twoLocal = () =>
  equipped({ pve1: [], pve2: ['ct:107', 'ct:108'], pve3: [] }, { 'ct:107': local, 'ct:108': local });

/** The guests that some single failure sends where they cannot start. */
const misplaced = (simulation) =>
  simulation.cluster.nodes.flatMap(({ name }) =>
    step(simulation, fail(name)).outcome.moves.flatMap(({ resource, obstacles = [] }) =>
      obstacles.length > 0 ? resource : [],
    ),
  );

describe("Advice's strict rules", () => {
  it('hold guests with the same nodes in one rule, and then say what is left', () => {
    expect(finding(twoLocal()).guests[0]).toEqual({
      resource: 'ct:107',
      message: 'It cannot start on pve1 and pve3. Its disk is on local-lvm of pve2.',
      cures: ['Move the disk to shared storage.'],
    });
    const after = fixed(twoLocal());
    expect(after.cluster.rules).toMatchObject([
      { id: 'only-pve2', resources: ['ct:107', 'ct:108'], strict: true },
    ]);
    expect(advise(after, context()).findings).toMatchObject([
      { code: 'one-node-only', resources: ['ct:107', 'ct:108'] },
    ]);
  });

  it('come for one guest too, and the next joins that rule', () => {
    const confine = (simulation, id) =>
      follow(simulation, followRecipe(simulation, { recipe: 'confine', resources: [id] }, context()));
    const once = confine(twoLocal(), 'ct:107');
    expect(exposedGuests(once)).toEqual(['ct:108']);
    expect(confine(once, 'ct:108').cluster.rules).toMatchObject([{ resources: ['ct:107', 'ct:108'] }]);
  });

  it('keep the preference that a guest has, and leave the others in its rule alone', () => {
    const on = { pve1: ['vm:100', 'vm:101'], pve2: [], pve3: [] };
    const rules = [location('home', ['vm:100', 'vm:101'], { pve1: 5 })];
    expect(fixed(equipped(on, { 'vm:100': replicatedTo('pve3') }, { rules })).cluster.rules).toMatchObject([
      { id: 'home', resources: ['vm:101'], nodes: { pve1: 5 }, strict: false },
      { resources: ['vm:100'], nodes: { pve1: 1, pve3: 0 }, strict: true },
    ]);
  });

  it('give guests that are kept together the nodes that suit them all', () => {
    const on = { pve1: [], pve2: ['vm:100', 'vm:101'], pve3: [] };
    const hardware = { 'vm:100': diskOn('nas'), 'vm:101': { bridges: ['dmz'] } };
    const after = fixed(equipped(on, hardware, { rules: [together('pair', 'vm:100', 'vm:101')] }));
    expect(after.cluster.rules[1]).toMatchObject({ resources: ['vm:100', 'vm:101'], nodes: { pve2: 0 } });
  });

  it('are restricted groups while the cluster has not migrated to rules', () => {
    const groups = [{ id: 'all', nodes: { pve1: 0, pve2: 0, pve3: 0 }, nofailback: true }];
    const start = equipped(
      { pve1: ['vm:100'], pve2: [], pve3: [] },
      { 'vm:100': diskOn('nas') },
      { groups, resources: { 'vm:100': { group: 'all' } } },
    );
    expect(fixed(start).cluster.groups[1]).toMatchObject({
      nodes: { pve1: 0, pve2: 0 },
      restricted: true,
      nofailback: true,
    });
    expect(exposedGuests(fixed(start))).toEqual([]);
  });

  it('keep apart guests that would need the same device', () => {
    const infrastructure = {
      ...INFRASTRUCTURE,
      mappings: [{ kind: 'pci', id: 'gpu', entries: { pve1: 2, pve2: 1, pve3: 1 } }],
    };
    const start = equipped(
      { pve1: ['vm:100'], pve2: ['vm:101'], pve3: [] },
      { 'vm:100': mapped('gpu'), 'vm:101': mapped('gpu') },
      { infrastructure },
    );
    expect(exposedGuests(start)).toEqual(['vm:100', 'vm:101']);
    expect([exposedGuests(fixed(start)), misplaced(fixed(start))]).toEqual([[], []]);
  });

  it('name the simple cures', () => {
    const start = equipped(
      { pve1: ['vm:100', 'vm:101'], pve2: [], pve3: [] },
      { 'vm:100': isoOn('local'), 'vm:101': diskOn('tank') },
    );
    expect(finding(start).guests.flatMap(({ cures }) => cures)).toEqual([
      'Eject the ISO from ide2.',
      'Add a replication job, or move the disk to shared storage.',
    ]);
  });

  it('leave no single failure that sends a guest where it cannot start', () => {
    const settled = (cluster) => step(simulate(cluster, NOW)).next;
    const isSound = (simulation) =>
      simulation.ruleStates().every(({ state }) => state === 'holding') &&
      simulation.standing().troubles.length === 0;
    const clusters = fc.oneof(
      tightCluster().map(({ cluster }) => cluster),
      smallProxmoxCluster(),
      smallProxmoxCluster({ withGroups: true }),
    );
    let exposed = 0;
    fc.assert(
      fc.property(clusters.chain(withHardware), (cluster) => {
        const start = settled(cluster);
        const guests = exposedGuests(start);
        expect(guests).toEqual(expect.arrayContaining(misplaced(start)));
        if (guests.length === 0) return;
        const { uncovered, changes } = strictRules(start, guests, context());
        const { next, outcome } = step(start, ...changes);
        expect(start.standing().droppedRules).toEqual(expect.arrayContaining(outcome.droppedRules));
        expect(uncovered).toEqual(expect.arrayContaining(misplaced(next)));
        const areAllRunning = start.cluster.resources.every(({ state }) => state === 'started');
        if (!isSound(start) || !areAllRunning) return;
        exposed++;
        expect([uncovered, outcome.moves, misplaced(fixed(start))]).toEqual([[], [], []]);
      }),
      seeded(300),
    );
    expect(exposed).toBeGreaterThan(50);
  });
});

describe('plans for guests with hardware', () => {
  const four = { pve1: ['vm:100'], pve2: ['vm:101'], pve3: ['vm:102'], pve4: [] };
  const { rules } = blockedByPartner();

  it('move a guest to the node with the most room, among those where it runs', () => {
    const big = { resources: { 'vm:102': { memory: 40 * GiB } }, rules };
    const moves = (hardware) => rescue(equipped(four, hardware, big), [fail('pve1')], context()).instructions;
    expect(moves({})).toEqual(['Move vm:101 to pve4.']);
    expect(moves({ 'vm:101': { bridges: ['dmz'] } })).toEqual(['Move vm:101 to pve3.']);
  });

  it('restart a guest whose device cannot move live, before the manager gets stuck on it', () => {
    const start = equipped(
      { pve1: ['vm:100'], pve2: [], pve3: [] },
      { 'vm:100': mapped('gpu') },
      {
        rules: [location('gpus', ['vm:100'], { pve1: 0, pve2: 0 }, { strict: true })],
      },
    );
    const [prevention] = preventions(step(start).next, [maintain('pve1')], context());
    expect(prevention).toMatchObject({ plan: [{ text: 'Move vm:100 to pve2, with a restart.' }], left: [] });
  });

  it('say that hardware is why there is no rescue, and do not call a guest in error fine', () => {
    expect(rescue(fixed(twoLocal()), [fail('pve2')], context())).toMatchObject({
      outcome: 'impossible',
      message: expect.stringContaining('Its disk is on local-lvm of pve2.'),
    });
    expect(rescue(twoLocal(), [fail('pve2')], context()).failed).toEqual(['ct:107', 'ct:108']);
  });

  it('offer the strict rule against a failure, and never to give it up again', () => {
    const against = (simulation) => safeguards(simulation, { nodes: ['pve2'] }, context());
    expect(against(twoLocal()).items).toMatchObject([
      { instructions: [expect.stringContaining('strict rule only-pve2')] },
    ]);
    expect(against(fixed(twoLocal()))).toMatchObject({
      items: [],
      cures: ['For ct:107: Move the disk to shared storage.', 'For ct:108: Move the disk to shared storage.'],
    });
  });

  it('never send a guest where it fails, or open a node to it where it would', () => {
    fc.assert(
      fc.property(
        tightCluster().chain(({ cluster, event }) => fc.tuple(withHardware(cluster), fc.constant(event))),
        ([cluster, event]) => {
          const start = step(simulate(cluster, NOW)).next;
          let state = step(start, event).next;
          const found = rescue(start, [event], context());
          for (const { changes } of (found.bestEffort ?? found).steps) {
            const { next, outcome } = step(state, ...changes);
            const moved = changes.flatMap(({ resource }) => resource ?? []);
            expect(outcome.moves.filter(({ obstacles }) => obstacles)).toEqual([]);
            expect(
              outcome.failedMoves.filter(
                ({ resource, reason }) => reason.code === 'manual' && moved.includes(resource),
              ),
            ).toEqual([]);
            state = next;
          }
          for (const safeguard of safeguards(start, { nodes: [event.node] }, context()).items)
            expect(exposedGuests(start)).toEqual(
              expect.arrayContaining(exposedGuests(follow(start, safeguard))),
            );
        },
      ),
      seeded(120),
    );
  });
});
