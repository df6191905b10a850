import { deflateSync } from 'node:zlib';
import { MASK } from '@berth/model';
import {
  fail,
  failStart,
  maintain,
  move,
  proxmoxCluster,
  proxmoxHistory,
  request,
  restore,
  seeded,
  shutDown,
} from '@berth/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applied, draftOn, stepsIn, tabStorage } from '../../test/drafting';
import { decodeDraft, encodeDraft } from './link';

const cluster = proxmoxCluster({ on: { pve1: ['vm:100', 'vm:101'], pve2: [], pve3: [] } });
const takeOut = { op: 'delete-resource', resource: 'vm:100' };

function drafted(...changes) {
  const store = draftOn(cluster);
  for (const change of changes) store.add([change]);
  return store;
}

test('changes join the active step, and later steps go after it', () => {
  const store = draftOn(cluster);
  store.addSteps([{ changes: [maintain('pve1')] }, { changes: [restore('pve1')] }]);
  store.showStep(0);
  store.add([maintain('pve2')]);
  store.addSteps([{ changes: [fail('pve3')] }]);
  expect(stepsIn(store)).toEqual([[maintain('pve1'), maintain('pve2')], [fail('pve3')], [restore('pve1')]]);
  expect(store.getState().draft.active).toBe(1);
});

test.each([
  [move('vm:100', 'pve2'), request('vm:100', 'stopped')],
  [move('vm:100', 'pve2'), takeOut],
  [move('vm:100', 'pve2'), maintain('pve2')],
  [request('vm:100', 'stopped'), move('vm:100', 'pve2')],
  [failStart('vm:100', 'pve2'), takeOut],
  [shutDown('pve1'), restore('pve1')],
])('$op and what would spoil it take a step each', (first, second) => {
  expect(stepsIn(drafted(first, second))).toEqual([[first], [second]]);
});

test('a guest that is moved and then stopped, or taken out of HA, ends on its target', () => {
  const stopped = applied(drafted(move('vm:100', 'pve2'), request('vm:100', 'stopped')));
  expect(stopped.resources[0]).toMatchObject({ node: 'pve2', running: false });
  expect(applied(drafted(move('vm:100', 'pve2'), takeOut)).guests).toMatchObject([{ node: 'pve2' }]);
});

test('a failure that is asked for twice happens once', () => {
  expect(stepsIn(drafted(fail('pve1'), fail('pve1')))).toEqual([[fail('pve1')]]);
});

test('a step goes with its last change, and undo brings back even a discarded draft', () => {
  const last = restore('pve1');
  const store = drafted(maintain('pve1'), last);
  store.remove([last]);
  expect(store.getState().draft).toEqual({ steps: [{ changes: [maintain('pve1')] }], active: 0 });
  store.replace([]);
  store.undo();
  expect(stepsIn(store)).toEqual([[maintain('pve1')]]);
});

test('any draft survives a reload and a link, open at the same step', async () => {
  await fc.assert(
    fc.asyncProperty(proxmoxHistory(), fc.nat(), async ({ cluster, steps }, choice) => {
      fc.pre(steps.some(({ changes }) => changes.length > 0));
      const [storage, active] = [tabStorage(), choice % steps.length];
      const [sender, receiver] = [draftOn(cluster, storage), draftOn(cluster)];
      sender.replace(steps);
      sender.showStep(active);
      receiver.import(await decodeDraft(await encodeDraft(sender.export())));
      for (const store of [draftOn(cluster, storage), receiver])
        expect(store.getState().draft).toEqual({ steps, active });
    }),
    seeded(50),
  );
});

test('a link of release 0.2 opens', async () => {
  const link =
    'draft=' + deflateSync(JSON.stringify([{ changes: [maintain('pve1')] }])).toString('base64url');
  expect(await decodeDraft(link)).toEqual({ steps: [[{ change: maintain('pve1') }]], active: 0 });
});

test('a link holds no agent parameter, and one that is cut short says so', async () => {
  const edit = (parameters) => ({ op: 'set-resource', resource: 'vm:100', settings: { parameters } });
  const link = await encodeDraft(
    drafted(edit({ password: 'secret' }), edit({ password: MASK, port: '1' })).export(),
  );
  expect(JSON.stringify(await decodeDraft(link))).not.toContain('secret');
  await expect(decodeDraft(link.slice(0, -8))).rejects.toThrow('cut short');
});
