import { readFileSync } from 'node:fs';
import { simulate } from '@berth/engine';
import { importFiles } from '@berth/formats';
import { fail, location, maintain, NOW, proxmoxCluster, separate, together } from '@berth/testing';
import { pick, uniqBy } from 'es-toolkit';
import fc from 'fast-check';
import { Budget } from '../budget';
import { Solver } from '../feasibility/solver';

const solver = await Solver.load();

export const context = (seconds = Infinity) => ({ now: NOW, solver, budget: new Budget(seconds) });
export const sketch = (fields) => simulate(proxmoxCluster(fields), NOW);
export const step = (simulation, ...changes) => simulation.step(changes, { now: NOW });
export const follow = (simulation, { steps }) =>
  steps.reduce((state, { changes }) => step(state, ...changes).next, simulation);
export const nodeOf = (simulation, id) => simulation.placement()[id].nodes[0];
export const inTrouble = (simulation) => simulation.standing().troubles.map(({ resource }) => resource);

/** A database on two Pacemaker nodes, promoted on node1. The secondary's promotion score says whether it is in sync. */
export function databasePair(secondaryScore = '100') {
  const cib = readFileSync(new URL('database-pair.xml', import.meta.url), 'utf8');
  const scored = cib.replace(/(status-2-master-\w+" name="[\w-]+" value=")100/, `$1${secondaryScore}`);
  return simulate(importFiles({ 'cib.xml': scored }).cluster, NOW);
}

/** A VM that prefers two nodes, of which its separate partner holds one. A third node is empty. */
export const blockedByPartner = (more = {}) => ({
  on: { pve1: ['vm:100'], pve2: ['vm:101'], pve3: [] },
  rules: [location('home', ['vm:100'], { pve1: 0, pve2: 0 }), separate('apart', 'vm:100', 'vm:101')],
  ...more,
});

/**
 * A cluster whose rules all hold and leave little room, with an event that takes one node away.
 * The rules are cut to fit a random placement, so that the manager drops few of them.
 */
export function tightCluster({ mostResources = 6, states = ['started'] } = {}) {
  return fc
    .tuple(fc.integer({ min: 3, max: 4 }), fc.integer({ min: 3, max: mostResources }))
    .chain(([size, count]) => {
      const nodes = Array.from({ length: size }, (_, i) => `pve${i + 1}`);
      const ids = Array.from({ length: count }, (_, i) => `vm:${100 + i}`);
      const resource = fc.record({
        node: fc.constantFrom(...nodes),
        state: fc.constantFrom(...states),
        failback: fc.constantFrom(true, true, false),
        also: fc.option(fc.subarray(nodes, { maxLength: 2 }), { freq: 3 }),
        strict: fc.boolean(),
      });
      const sets = (most) =>
        fc.array(fc.shuffledSubarray(ids, { minLength: 2, maxLength: 3 }), { maxLength: most, size: 'max' });
      return fc
        .tuple(
          fc.array(resource, { minLength: count, maxLength: count }),
          sets(6),
          sets(1),
          fc.constantFrom(fail, maintain),
        )
        .map(([resources, apart, joined, event]) => {
          const of = (id) => resources[ids.indexOf(id)];
          const bundle = (joined[0] ?? []).filter((id, _, all) => of(id).node === of(all[0]).node);
          const rules = [
            ...ids.flatMap((id, i) => {
              const { node, also, strict } = of(id);
              const listed = Object.fromEntries([node, ...(also ?? [])].map((name) => [name, 0]));
              return also && bundle.indexOf(id) < 1 ? [location(`place-${i}`, [id], listed, { strict })] : [];
            }),
            ...apart.map((set, i) => separate(`apart-${i}`, ...uniqBy(set, (id) => of(id).node))),
            together('joined', ...bundle),
          ].filter(({ type, resources }) => type === 'location' || resources.length > 1);
          const cluster = proxmoxCluster({
            on: Object.fromEntries(nodes.map((node) => [node, ids.filter((id) => of(id).node === node)])),
            resources: Object.fromEntries(ids.map((id) => [id, pick(of(id), ['state', 'failback'])])),
            rules,
          });
          return { cluster, event: event(resources[0].node) };
        });
    });
}
