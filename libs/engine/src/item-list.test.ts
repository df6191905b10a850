import { location, seeded } from '@berth/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ItemList } from './item-list';

const NAMES = ['a', 'b', 'c'];
const anId = fc.constantFrom('r1', 'r2', 'r3', 'r4');
const anEdit = fc.tuple(fc.constantFrom('put', 'delete', 'ask'), anId, fc.subarray(NAMES));

test('the items that name something are those that a scan finds, after any edits', () => {
  fc.assert(
    fc.property(fc.array(anEdit, { maxLength: 20, size: 'max' }), (edits) => {
      const original = [location('r1', ['a', 'b'], {}), location('r2', ['b'], {})];
      const list = new ItemList('rule', original, ({ resources }) => resources);
      for (const [edit, id, members] of [...edits, ['ask', '', NAMES]]) {
        if (edit === 'put') list.put(location(id, members, {}));
        if (edit === 'delete' && list.find(id)) list.delete(id);
        for (const name of edit === 'ask' ? members : [])
          expect(list.naming(name)).toEqual(
            list.toArray().filter(({ resources }) => resources.includes(name)),
          );
      }
    }),
    seeded(200),
  );
});
