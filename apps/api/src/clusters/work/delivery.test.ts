import { preview, simulate } from '@berth/engine';
import { COLLECTIONS, diffClusters } from '@berth/model';
import { NOW, proxmoxCluster, proxmoxHistory, seeded } from '@berth/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { deliveryOf, takeDelivery } from './delivery';
import { receive, ship } from './shipment';

const copy = (value) => JSON.parse(JSON.stringify(value));

test('a delivered state equals the one that was sent, and shares every item that did not change', () => {
  fc.assert(
    fc.property(proxmoxHistory({ withGroups: true }), ({ cluster, steps }) => {
      const inWorker = copy(cluster);
      const { end } = preview(simulate(inWorker, NOW), { steps }, NOW);
      const { end: delivered, diff } = takeDelivery(cluster, copy(deliveryOf(inWorker, end, 'key')));
      const taken = delivered.cluster;
      expect(taken).toEqual(end.cluster);
      expect(diff).toEqual(diffClusters(cluster, end.cluster));
      for (const name of COLLECTIONS) {
        const fresh = taken[name].filter((item) => !cluster[name].includes(item));
        expect(fresh).toEqual(diff[name].flatMap(({ after }) => after ?? []));
      }
    }),
    seeded(100),
  );
});

test('a cluster is sent whole only to a worker that does not have it', async () => {
  const [one, other] = ['vm:100', 'vm:101'].map((id) => proxmoxCluster({ on: { pve1: [id] } }));
  const sent = [];
  for (const cluster of [one, one, other, one]) {
    const received = await ship(cluster, async (shipment) => {
      sent.push(shipment.slices ? 'whole' : 'key');
      return receive(shipment, NOW).cluster;
    });
    expect(received).toEqual(cluster);
  }
  expect(sent).toEqual(['whole', 'key', 'whole', 'key', 'whole']);
});
