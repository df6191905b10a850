import { COLLECTIONS, itemsOf, keyOf, type Cluster, type Collection, type ItemOf } from '@berth/model';
import { mapValues, omit, pick } from 'es-toolkit';

type Item = ItemOf<Collection>;
type Fields = Record<string, unknown>;

/**
 * A cluster as its difference from one that the other thread has. The two then share there what is equal, so
 * the store writes only the rest.
 */
export interface Patch {
  sameFields: string[];
  newFields: Fields;
  /** A number stands for the item that had this index before. */
  newLists: Record<string, (Item | number)[]>;
}

type IsSame = (a: unknown, b: unknown) => boolean;

export function patchBetween(before: Cluster | undefined, after: Cluster, isSame: IsSame): Patch {
  if (!before) return { sameFields: [], newFields: after, newLists: {} };
  const [old, fields]: [Fields, Fields] = [before, after];
  const sameFields = Object.keys(fields).filter((field) => fields[field] === old[field]);
  const edited = COLLECTIONS.filter((name) => name in fields && !sameFields.includes(name));
  return {
    sameFields,
    newFields: omit(fields, [...sameFields, ...edited]),
    newLists: Object.fromEntries(
      edited.map((name) => [name, withIndexes(itemsOf(before, name), itemsOf(after, name), isSame)]),
    ),
  };
}

export function applyPatch(before: Cluster | undefined, { sameFields, newFields, newLists }: Patch): Cluster {
  if (!before) return newFields as Cluster;
  const lists = mapValues(newLists, (list, name) => {
    const old = itemsOf(before, name as Collection);
    return list.map((item) => (typeof item === 'number' ? old[item]! : item));
  });
  return { ...pick<Fields, string>(before, sameFields), ...newFields, ...lists } as Cluster;
}

function withIndexes(before: readonly Item[], after: readonly Item[], isSame: IsSame): (Item | number)[] {
  const moved = new Map<string, number>();
  before.forEach((item, index) => item !== after[index] && moved.set(keyOf(item), index));
  return after.map((item, place) => {
    if (item === before[place]) return place;
    const index = moved.get(keyOf(item));
    return index !== undefined && isSame(before[index], item) ? index : item;
  });
}
