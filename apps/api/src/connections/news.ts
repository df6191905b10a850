import {
  COLLECTIONS,
  diffClusters,
  itemsOf,
  keyOf,
  type Collection,
  type ItemOf,
  type ProxmoxCluster,
} from '@berth/model';
import { isUseWorthStoring, withLastKnown, withUseOf } from '@berth/proxmox';
import { isEqual } from 'es-toolkit';
import { entryDiff, pathsIn } from '../history/entry-diff';

export interface Comparison {
  known: ProxmoxCluster;
  read: ProxmoxCluster;
}

/** The cluster to store. An item that is as it was is its index in the known one, so that it stays the same object. */
export interface News {
  cluster: Omit<ProxmoxCluster, Collection> & Record<Collection, (ItemOf<Collection> | number)[]>;
  /** It has nothing for the history. */
  quiet: boolean;
}

/** Undefined if the read has nothing worth a revision. */
export function newsIn({ known, read }: Comparison): News | undefined {
  const live = withLastKnown(read, known);
  const after = isUseWorthStoring(live, known) ? live : withUseOf(live, known);
  if (isEqual(after, known)) return undefined;

  const diff = diffClusters(known, after);
  const cluster: News['cluster'] = { ...after };
  for (const collection of COLLECTIONS) {
    const edited = new Set(diff[collection].map((edit) => edit.after));
    const indexes = new Map(itemsOf(known, collection).map((item, index) => [keyOf(item), index]));
    cluster[collection] = itemsOf(after, collection).map((item) =>
      edited.has(item) ? item : indexes.get(keyOf(item))!,
    );
  }
  return { cluster, quiet: pathsIn(entryDiff(diff)).length === 0 };
}

export function withNews(known: ProxmoxCluster, { cluster }: News): ProxmoxCluster {
  const lists = COLLECTIONS.map((collection) => {
    const items = itemsOf(known, collection);
    return [
      collection,
      cluster[collection].map((item) => (typeof item === 'number' ? items[item] : item)),
    ] as const;
  });
  return { ...cluster, ...Object.fromEntries(lists) } as ProxmoxCluster;
}
