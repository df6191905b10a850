import { simulate } from '@berth/engine';
import { GiB, location, NOW, seeded } from '@berth/testing';
import { range } from 'es-toolkit';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sweep } from '../resilience/sweep';
import { context, follow, sketch, step, tightCluster } from '../test/support';
import { planCapacity } from './capacity';

/** Three nodes of 64 GiB, each with so many guests of 15 GiB. */
const threeNodes = (each, more = {}) => {
  const on = Object.fromEntries(
    range(3).map((node) => [`pve${node + 1}`, range(each).map((i) => `vm:${100 + 10 * node + i}`)]),
  );
  const resources = Object.fromEntries(
    Object.values(on)
      .flat()
      .map((id) => [id, { memory: 15 * GiB }]),
  );
  return sketch({ on, resources, ...more });
};
const plan = (simulation, options = {}) => planCapacity(simulation, options, context());

describe('the capacity that a cluster needs', () => {
  it('counts on moves by hand, where the manager would leave new nodes empty', () => {
    const found = plan(threeNodes(4));
    expect(found).toMatchObject({ outcome: 'add', add: 2, moves: 3 });
    expect(found.message).toContain('Add 2 nodes, and move 3 resources.');
    expect(sweep(follow(threeNodes(4), found), {}, context()).verdict.grade).toBe('survives');
  });

  it('depends on the size of a node, the growth, and the failures to survive', () => {
    expect(plan(threeNodes(2))).toMatchObject({ outcome: 'enough', add: 0 });
    expect(plan(threeNodes(2), { growth: 50 }).add).toBe(1);
    expect(plan(threeNodes(2), { failures: 2 }).add).toBe(2);
    expect(plan(threeNodes(4), { memory: 16 * GiB }).outcome).not.toBe('enough');
  });

  it('is not hidden by one pinned guest', () => {
    const found = plan(
      threeNodes(4, { rules: [location('pin', ['vm:100'], { pve1: 0 }, { strict: true })] }),
    );
    expect(found).toMatchObject({ outcome: 'add', add: 2, unhelped: ['vm:100'], rules: ['pin'] });
  });

  it('is no more than moves where the load is only uneven', () => {
    const on = { pve1: range(4).map((i) => `vm:${100 + i}`), pve2: [], pve3: [] };
    const resources = Object.fromEntries(on.pve1.map((id) => [id, { memory: 15 * GiB }]));
    expect(plan(sketch({ on, resources }))).toMatchObject({ outcome: 'move', add: 0, moves: 1 });
  });

  it('gives steps after which nothing is down but what it says, and no node is too full', () => {
    fc.assert(
      fc.property(tightCluster(), fc.constantFrom(4, 20, 28), ({ cluster }, gib) => {
        const resources = cluster.resources.map((resource) => ({ ...resource, memory: gib * GiB }));
        const start = step(simulate({ ...cluster, resources }, NOW)).next;
        const found = plan(start);
        expect(found.outcome).not.toBe('unknown');
        if (found.add === null) return;
        for (const { stranded, fit } of sweep(follow(start, found), {}, context()).scenarios) {
          expect(found.unhelped).toEqual(expect.arrayContaining(stranded));
          expect(fit).toBe('fits');
        }
      }),
      seeded(60),
    );
  });
});
