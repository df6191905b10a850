import { preview, simulate } from '@berth/engine';
import { diffClusters, EMPTY_PACEMAKER_CLUSTER } from '@berth/model';
import { NOW, proxmoxHistory, seeded } from '@berth/testing';
import { isEqual } from 'es-toolkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyPatch, patchBetween } from './patch';

const copy = (value) => JSON.parse(JSON.stringify(value));

test('a patched cluster equals the one that was sent, and shares every item that did not change', () => {
  fc.assert(
    fc.property(proxmoxHistory({ withGroups: true }), ({ cluster, steps }) => {
      const inWorker = copy(cluster);
      const end = preview(simulate(inWorker, NOW), { steps }, NOW).end.cluster;
      for (const sent of [end, copy(end)]) {
        const taken = applyPatch(cluster, copy(patchBetween(inWorker, sent, isEqual)));
        expect(taken).toEqual(end);
        expect(diffClusters(cluster, taken, Object.is)).toEqual(diffClusters(cluster, end));
      }
    }),
    seeded(100),
  );
});

test('any cluster, or none, can be patched into any other', () => {
  const cluster = proxmoxHistory({ withGroups: true }).map(({ cluster }) => cluster);
  const any = fc.oneof(cluster, fc.constant(EMPTY_PACEMAKER_CLUSTER));
  fc.assert(
    fc.property(fc.option(any, { nil: undefined }), any, (before, after) => {
      expect(applyPatch(before, copy(patchBetween(before, after, Object.is)))).toEqual(after);
    }),
    seeded(100),
  );
});
