import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import { DatabaseServer } from '../../database/database-server';
import { ClusterWork } from '../work/cluster-work';
import { ClusterCache } from './cluster-cache';
import { ClusterRows } from './cluster-rows';
import { ClusterEntity } from './cluster.entity';
import { head, isAt, missing, requirePossibleName } from './head';
import type { StoredCluster } from './stored-cluster';

/** Gives the newest revision of a cluster, compiled: from this process's cache if that has it. */
@Injectable()
export class ClusterReader {
  readonly cache = new ClusterCache();
  private readonly loading = new Map<string, Promise<StoredCluster>>();

  constructor(
    private readonly dataSource: DataSource,
    private readonly server: DatabaseServer,
    private readonly rows: ClusterRows,
    private readonly work: ClusterWork,
  ) {}

  async read(name: string): Promise<StoredCluster> {
    requirePossibleName(name);
    const cached = this.cache.get(name);
    // Only this process can write to an embedded database, so there the cache needs no check.
    const isFresh =
      cached && (this.server.embedded || isAt(cached, await head(this.dataSource.manager, name)));
    if (isFresh && cached.simulation.holdsAt(new Date())) return cached;
    return this.loadOnce(name);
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
      if (!isKnown) this.cache.forget(name);
      const stored = isKnown ? await this.upToDate(cached) : await this.rows.load(manager, row);
      // Outside a transaction, a write may have come between two of the statements.
      if (stored && isAt(stored, await head(manager, name))) return this.cache.put(stored);
    }
  }

  /** Date rules and timeouts change where a cluster stands without any write. */
  private async upToDate(stored: StoredCluster): Promise<StoredCluster> {
    const { simulation } = stored;
    if (simulation.holdsAt(new Date())) return stored;
    return { ...stored, simulation: await this.work.compile(simulation.cluster) };
  }
}
