import { fail, maintain, proxmoxHistory, restore, seeded } from '@berth/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeDraft, encodeDraft } from './link';
import { DraftStore } from './store';

function storage() {
  const items = new Map();
  return {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => items.set(key, value),
    removeItem: (key) => items.delete(key),
  };
}

const stepsIn = (store) => store.getState().draft.steps.map(({ changes }) => changes);

test('changes join the active step, and later steps go after it', () => {
  const store = new DraftStore('draft', storage());
  store.addSteps([{ changes: [maintain('pve1')] }, { changes: [restore('pve1')] }]);
  store.showStep(0);
  store.add([maintain('pve2')]);
  store.addSteps([{ changes: [fail('pve3')] }]);
  expect(stepsIn(store)).toEqual([[maintain('pve1'), maintain('pve2')], [fail('pve3')], [restore('pve1')]]);
  expect(store.getState().draft.active).toBe(1);
});

test('a step goes with its last change, and undo brings back even a discarded draft', () => {
  const store = new DraftStore('draft', storage());
  const last = restore('pve1');
  store.addSteps([{ changes: [maintain('pve1')] }, { changes: [last] }]);
  store.remove([last]);
  expect(store.getState().draft).toEqual({ steps: [{ changes: [maintain('pve1')] }], active: 0 });
  store.replace([]);
  store.undo();
  expect(stepsIn(store)).toEqual([[maintain('pve1')]]);
});

test('any draft survives a reload and a link', async () => {
  await fc.assert(
    fc.asyncProperty(proxmoxHistory(), async ({ steps }) => {
      fc.pre(steps.some(({ changes }) => changes.length > 0));
      const kept = storage();
      new DraftStore('draft', kept).replace(steps);
      expect(new DraftStore('draft', kept).getState().draft.steps).toEqual(steps);
      expect(await decodeDraft(await encodeDraft(steps))).toEqual(steps);
    }),
    seeded(50),
  );
});

test('a link holds no agent parameter, and one that is cut short says so', async () => {
  const change = { op: 'set-resource', resource: 'fence', settings: { parameters: { password: 'secret' } } };
  const link = await encodeDraft([{ changes: [change] }]);
  expect(JSON.stringify(await decodeDraft(link))).not.toContain('secret');
  await expect(decodeDraft(link.slice(0, -8))).rejects.toThrow('cut short');
});
