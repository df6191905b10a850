import { itemsOf, keyOf, Refusal, type Cluster, type Collection, type ItemOf } from '@berth/model';

export function findItem<C extends Collection>(
  cluster: Cluster,
  collection: C,
  key: string,
): ItemOf<C> | undefined {
  return itemsOf(cluster, collection).find((item) => keyOf(item) === key);
}

export function requireItem<C extends Collection>(cluster: Cluster, collection: C, key: string): ItemOf<C> {
  const item = findItem(cluster, collection, key);
  if (item) return item;
  const noun = collection.slice(0, -1);
  throw new Refusal(`unknown-${noun}`, `The cluster has no ${noun} "${key}".`, {}, 'missing');
}

export function requireSameId(inPath: string, inBody: string): void {
  if (inPath !== inBody)
    throw new Refusal('id-mismatch', `The path names "${inPath}", but the body "${inBody}".`);
}
