import { simulate } from '@berth/engine';
import { fail, maintain, NOW, seeded, smallProxmoxCluster, withHardware } from '@berth/testing';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { advise } from '../advice/advice';
import { planCapacity } from '../capacity/capacity';
import { planRollingUpdate } from '../maintenance/rolling-update';
import { safeguards } from '../resilience/safeguards';
import { context, step } from './support';

const withStoppedLocalManager = (cluster) => ({
  ...cluster,
  nodes: cluster.nodes.with(1, { ...cluster.nodes[1], localManagerStopped: true, lastMode: 'restart' }),
});

/** Clusters with broken and dropped rules, hardware, groups, and something amiss already. */
const anyState = fc
  .tuple(
    fc.boolean().chain((withGroups) => smallProxmoxCluster({ withGroups }).chain(withHardware)),
    fc.constantFrom(
      [],
      [],
      [fail('pve2')],
      [maintain('pve2')],
      [{ op: 'set-options', options: { disarm: 'freeze' } }],
    ),
    fc.constantFrom(false, false, false, true),
  )
  .map(
    ([cluster, event, isStopped]) =>
      step(simulate(isStopped ? withStoppedLocalManager(cluster) : cluster, NOW), ...event).next,
  );

it('answers every question in any state, and warns of each reboot that hits a running guest', () => {
  fc.assert(
    fc.property(anyState, (start) => {
      advise(start, context(1));
      safeguards(start, { nodes: ['pve1'] }, context(1));
      planCapacity(start, {}, context(1));

      if (start.standing().hazards.length > 0) {
        expect(() => planRollingUpdate(start, {}, context(2))).toThrow('cannot enter maintenance while');
        return;
      }
      const { steps, visits } = planRollingUpdate(start, {}, context(2));
      let state = step(start).next;
      for (const { changes } of steps) {
        const [{ node, state: wanted }] = changes;
        if (wanted === 'online') {
          const { concerns } = visits.find((visit) => visit.node === node);
          const { resources, guests } = state.cluster;
          const hit = [...resources, ...guests].filter((guest) => guest.running && guest.node === node);
          if (hit.length > 0) expect(concerns[0]?.severity, hit[0].id).toBe('error');
        }
        state = step(state, ...changes).next;
      }
    }),
    seeded(80),
  );
});
