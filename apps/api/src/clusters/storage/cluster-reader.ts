import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { DataSource, type EntityManager } from 'typeorm';
import { DatabaseServer } from '../../database/database-server';
import { ClusterRows } from './cluster-rows';
import { ClusterEntity } from './cluster.entity';
import { head, isAt, missing, requirePossibleName } from './head';
import type { StoredCluster } from './stored-cluster';

/** Resources and rules, over all the clusters that one process keeps in memory. */
const MOST_ITEMS = 400_000;

/** Gives the newest revision of a cluster: from this process's cache if that has it. */
@Injectable()
export class ClusterReader {
  private readonly cache = new LRUCache<string, StoredCluster>({
    maxSize: MOST_ITEMS,
    sizeCalculation: ({ cluster }) => 100 + cluster.resources.length + cluster.rules.length,
  });
  private readonly loading = new Map<string, Promise<StoredCluster>>();

  constructor(
    private readonly dataSource: DataSource,
    private readonly server: DatabaseServer,
    private readonly rows: ClusterRows,
  ) {}

  async read(name: string): Promise<StoredCluster> {
    requirePossibleName(name);
    const cached = this.cache.get(name);
    // Only this process can write to an embedded database, so there the cache needs no check.
    const isFresh =
      cached && (this.server.embedded || isAt(cached, await head(this.dataSource.manager, name)));
    return isFresh ? cached : this.loadOnce(name);
  }

  /** The embedded database has one connection, which a transaction would keep from all other requests. */
  private loadOnce(name: string): Promise<StoredCluster> {
    if (!this.server.embedded)
      return this.dataSource.transaction('REPEATABLE READ', (manager) => this.load(manager, name));
    const loading =
      this.loading.get(name) ??
      this.load(this.dataSource.manager, name).finally(() => this.loading.delete(name));
    this.loading.set(name, loading);
    return loading;
  }

  async load(manager: EntityManager, name: string): Promise<StoredCluster> {
    for (;;) {
      const row = await manager.findOneBy(ClusterEntity, { name });
      if (!row) throw missing(name);
      const cached = this.cache.get(name);
      const isKnown = cached !== undefined && isAt(cached, row);
      if (!isKnown) this.forget(name);
      const stored = isKnown ? cached : await this.rows.load(manager, row);
      // Outside a transaction, a write may have come between two of the statements.
      if (stored && isAt(stored, await head(manager, name))) return this.remember(stored);
    }
  }

  /** A slow load never replaces the result of a later write. */
  remember(stored: StoredCluster): StoredCluster {
    const known = this.cache.peek(stored.name);
    if (known?.id !== stored.id || known.revision <= stored.revision) this.cache.set(stored.name, stored);
    return stored;
  }

  forget(name: string): void {
    this.cache.delete(name);
  }
}
