import { simulate } from '@berth/engine';
import { LRUCache } from 'lru-cache';
import type { StoredCluster } from './stored-cluster';

/** Resources and rules, over all the clusters that one process keeps compiled. */
const MOST_ITEMS = 400_000;
/** Pacemaker's date rules and failure timeouts make its standing depend on the time. */
const PACEMAKER_FRESH_MS = 60_000;

/** The newest known revision of each recently used cluster, compiled. */
export class ClusterCache {
  private readonly entries = new LRUCache<string, { stored: StoredCluster; compiledAt: number }>({
    maxSize: MOST_ITEMS,
    sizeCalculation: ({ stored: { simulation } }) =>
      100 + simulation.cluster.resources.length + simulation.cluster.rules.length,
  });

  get(name: string): StoredCluster | undefined {
    const entry = this.entries.get(name);
    if (!entry) return undefined;
    const { cluster } = entry.stored.simulation;
    if (cluster.manager === 'pacemaker' && Date.now() - entry.compiledAt > PACEMAKER_FRESH_MS) {
      entry.stored = { ...entry.stored, simulation: simulate(cluster, new Date()) };
      entry.compiledAt = Date.now();
    }
    return entry.stored;
  }

  /** A slow load never replaces the result of a later write. */
  put(stored: StoredCluster): StoredCluster {
    const known = this.entries.peek(stored.name)?.stored;
    if (known?.id !== stored.id || known.revision < stored.revision) {
      this.entries.set(stored.name, { stored, compiledAt: Date.now() });
    }
    return stored;
  }

  forget(name: string): void {
    this.entries.delete(name);
  }
}
