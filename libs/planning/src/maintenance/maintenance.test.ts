import { shellWord } from '@berth/model';
import { simulate } from '@berth/engine';
import { GiB, maintain, NOW, seeded, together } from '@berth/testing';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  blockedByPartner,
  context,
  follow,
  inTrouble,
  nodeOf,
  sketch,
  step,
  tightCluster,
} from '../test/support';
import { planMaintenance } from './maintenance';
import { planRollingUpdate } from './rolling-update';

const plan = (simulation, node = 'pve1') => planMaintenance(simulation, { node }, context());
const pair = {
  on: { pve1: ['vm:100', 'vm:101'], pve2: [], pve3: [] },
  rules: [together('pair', 'vm:100', 'vm:101')],
};

describe("one node's maintenance", () => {
  it('says why a VM stays although a third node is empty, and offers fixes that work', () => {
    const start = sketch(blockedByPartner());
    const found = plan(start);
    expect(found.staying[0].reasons.map(({ message }) => message)).toEqual([
      'apart keeps it apart from vm:101, which is on pve2.',
      'home prefers pve2.',
    ]);
    expect(found.enter.instructions).toEqual(['Move vm:101 to pve3.', 'Put pve1 into maintenance.']);
    expect(inTrouble(follow(start, found.enter))).toEqual([]);
    expect(found.preventions.map(({ instructions }) => instructions[0])).toContain('Add pve3 to home.');
    for (const prevention of found.preventions) expect(plan(follow(start, prevention)).staying).toEqual([]);
  });

  it('says that a together pair will not return, and offers fixes that work', () => {
    const start = sketch(pair);
    const found = plan(start);
    expect(found.notReturning).toEqual([
      { resource: 'vm:100', node: 'pve2', why: 'It is kept with vm:101 on pve2 by pair.' },
      { resource: 'vm:101', node: 'pve2', why: 'It is kept with vm:100 on pve2 by pair.' },
    ]);
    expect(found.bringBack.instructions).toEqual(['Move vm:100 to pve1.']);
    expect(nodeOf([found.enter, found.leave, found.bringBack].reduce(follow, start), 'vm:101')).toBe('pve1');
    expect(plan(follow(start, found.homecoming)).notReturning).toEqual([]);
  });

  it('knows what will not return to a node that is in maintenance already', () => {
    expect(plan(step(sketch(pair), maintain('pve1')).next).notReturning).toHaveLength(2);
  });

  it('shows the nodes that it pushes past 90% memory, and the guests that HA leaves behind', () => {
    const found = plan(
      sketch({
        on: { pve1: ['vm:100', 'vm:103'], pve2: ['vm:101'], pve3: ['vm:102'] },
        outsideHa: { pve1: ['ct:900'] },
        resources: {
          'vm:100': { memory: 30 * GiB },
          'vm:101': { memory: 30 * GiB },
          'vm:103': { state: 'ignored', running: true },
        },
      }),
    );
    expect(found).toMatchObject({
      guests: ['ct:900', 'vm:103'],
      fit: 'above-warning',
      peak: { node: 'pve2', meter: 'memory', basis: 'configured', percent: 93.75 },
      commands: { enter: 'ha-manager crm-command node-maintenance enable pve1' },
      returning: [{ resource: 'vm:100', to: 'pve1' }],
    });
  });

  it('refuses a node that is offline or unknown', () => {
    expect(() => plan(sketch({ ...pair, nodes: { pve3: { state: 'offline' } } }), 'pve3')).toThrow(
      'pve3 is offline',
    );
    expect(() => plan(sketch(pair), 'pve9')).toThrow('no node "pve9"');
  });
});

describe('a rolling update', () => {
  const roll = (simulation, seconds = Infinity) => planRollingUpdate(simulation, {}, context(seconds));

  it('visits every node once, and each visit holds when replayed', () => {
    fc.assert(
      fc.property(tightCluster(), ({ cluster }) => {
        let state = step(simulate(cluster, NOW)).next;
        const { visits, steps } = roll(state);
        expect(visits.map(({ node }) => node).sort()).toEqual(cluster.nodes.map(({ name }) => name));
        const waiting = [...visits];
        for (const { changes } of steps) {
          const { next, outcome } = step(state, ...changes);
          expect(outcome.refusedMoves).toEqual([]);
          if (changes[0].state === 'online') {
            const places = Object.entries(state.placement());
            const down = places.flatMap(([id, place]) => (place.state === 'running' ? [] : id));
            expect(down).toEqual(waiting.shift().left.toSorted());
          }
          state = next;
        }
        expect(waiting).toEqual([]);
      }),
      seeded(60),
    );
  });

  it('begins with a node that is in maintenance, and leaves out one that is down', () => {
    const on = { pve1: ['vm:100'], pve2: [], pve3: [], pve4: [], pve5: [] };
    const { visits, offline } = roll(
      sketch({ on, nodes: { pve3: { state: 'maintenance' }, pve5: { state: 'offline' } } }),
    );
    expect([visits.map(({ node }) => node), offline]).toEqual([['pve3', 'pve2', 'pve4', 'pve1'], ['pve5']]);
  });

  it('warns of losing quorum, and says when the time limit cut it short', () => {
    expect(roll(sketch({ on: { pve1: [], pve2: [] } })).runbook).toContain('loses quorum while pve1 is down');
    expect(roll(sketch(pair), 0)).toMatchObject({
      unplanned: ['pve1', 'pve2', 'pve3'],
      runbook: expect.stringContaining('Not complete'),
    });
  });

  it('keeps a name one shell word', () => {
    expect(["it's; here", '$(x)', 'node-1'].map(shellWord)).toEqual([`'it'\\''s; here'`, `'$(x)'`, 'node-1']);
  });
});
