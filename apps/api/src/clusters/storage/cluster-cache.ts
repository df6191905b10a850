import { LRUCache } from 'lru-cache';
import type { StoredCluster } from './stored-cluster';

/** Resources and rules, over all the clusters that one process keeps compiled. */
const MOST_ITEMS = 400_000;

/** The newest known revision of each recently used cluster, compiled. */
export class ClusterCache {
  private readonly entries = new LRUCache<string, StoredCluster>({
    maxSize: MOST_ITEMS,
    sizeCalculation: ({ simulation }) =>
      100 + simulation.cluster.resources.length + simulation.cluster.rules.length,
  });

  get(name: string): StoredCluster | undefined {
    return this.entries.get(name);
  }

  /** A slow load never replaces the result of a later write. */
  put(stored: StoredCluster): StoredCluster {
    const known = this.entries.peek(stored.name);
    if (known?.id !== stored.id || known.revision <= stored.revision) {
      this.entries.set(stored.name, stored);
    }
    return stored;
  }

  forget(name: string): void {
    this.entries.delete(name);
  }
}
