import { randomUUID } from 'node:crypto';
import { COLLECTIONS, itemsOf } from '@berth/model';
import { Injectable, Logger, type OnApplicationBootstrap } from '@nestjs/common';
import { sumBy } from 'es-toolkit';
import { DataSource, IsNull, LessThan, type EntityManager, type FindOptionsWhere } from 'typeorm';
import { countRows, ItemTable } from './item-table';
import { ItemSetEntity } from './item.entities';
import type { Transition } from './stored-cluster';

const MOST_ROWS_IN_A_TRANSACTION = 4000;
/** Until then, another process may still be filling a set. */
const ABANDONED_AFTER_MS = 60 * 60_000;

/** Keeps transactions short, since the embedded database serves nobody else during one. */
@Injectable()
export class ItemSets implements OnApplicationBootstrap {
  private readonly logger = new Logger('Database');

  constructor(private readonly dataSource: DataSource) {}

  onApplicationBootstrap(): Promise<void> {
    return this.discardUnused({ createdAt: LessThan(new Date(Date.now() - ABANDONED_AFTER_MS)) });
  }

  async of(manager: EntityManager, clusterId: string): Promise<string | undefined> {
    return (await manager.findOneBy(ItemSetEntity, { clusterId }))?.id;
  }

  async add(manager: EntityManager, id: string, clusterId: string | null): Promise<void> {
    await manager.insert(ItemSetEntity, { id, clusterId, createdAt: new Date() });
  }

  /** Runs a write's transaction. For one of many rows, it first fills a new set, which `commit` may hand over. */
  async transaction<Result>(
    { before, after, diff }: Transition,
    revision: number,
    commit: (manager: EntityManager, filledSet?: string) => Promise<Result>,
  ): Promise<Result> {
    const rows = sumBy(COLLECTIONS, (name) =>
      countRows(itemsOf(before, name), itemsOf(after, name), diff[name]),
    );
    if (rows <= MOST_ROWS_IN_A_TRANSACTION) return this.dataSource.transaction((manager) => commit(manager));

    const [id, { manager }] = [randomUUID(), this.dataSource];
    try {
      await this.add(manager, id, null);
      for (const name of COLLECTIONS)
        await new ItemTable(manager, id, name).put(itemsOf(after, name), revision);
      const result = await this.dataSource.transaction((transaction) => commit(transaction, id));
      // Not awaited, so that nothing comes between the commit and the cache.
      void this.discardUnused({ id });
      return result;
    } catch (error) {
      await this.discardUnused({ id });
      throw error;
    }
  }

  /** Makes a filled set the cluster's, in place of the one that it had. */
  async handOver(manager: EntityManager, id: string, clusterId: string): Promise<void> {
    await manager.delete(ItemSetEntity, { clusterId });
    const { affected } = await manager.update(ItemSetEntity, { id }, { clusterId });
    if (affected !== 1) throw new Error('The new items were discarded before they could be handed over.');
  }

  /** No write depends on this: what it misses goes at a later start. */
  private async discardUnused(which: FindOptionsWhere<ItemSetEntity>): Promise<void> {
    await this.dataSource.manager
      .delete(ItemSetEntity, { ...which, clusterId: IsNull() })
      .catch((error: Error) => this.logger.warn(`Could not discard unused items: ${error.message}`));
  }
}
