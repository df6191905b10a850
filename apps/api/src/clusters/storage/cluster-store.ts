import { randomUUID } from 'node:crypto';
import {
  alreadyExists,
  compareText,
  diffClusters,
  emptyCluster,
  Refusal,
  type ClusterSummary,
} from '@berth/model';
import { Injectable } from '@nestjs/common';
import { Mutex } from 'es-toolkit';
import { DataSource, QueryFailedError, type EntityManager } from 'typeorm';
import { sees, type Actor } from '../../access/access';
import { Compute } from '../../compute';
import { insertEntry, prepareEntry, type NewEntry } from '../../history/recorder';
import { ClusterReader } from './cluster-reader';
import { ClusterRows } from './cluster-rows';
import { ClusterEntity } from './cluster.entity';
import { head, isAt, requirePossibleName, type Head } from './head';
import { ItemSets } from './item-sets';
import { requireMayCreate, type Revision, type StoredCluster, type Transition } from './stored-cluster';

/** Gives the next revision, or nothing to leave the cluster as it is. It may be asked twice, and must not use the database. */
export type Decide = (current: StoredCluster) => Revision | undefined | Promise<Revision | undefined>;

type Prepared = Transition & { entry: NewEntry | undefined };

export interface ReadOptions {
  /** Take a cluster whose secrets cannot be decrypted, too. */
  evenLocked?: boolean;
}

@Injectable()
export class ClusterStore {
  private readonly turns = new Map<string, Mutex>();

  constructor(
    private readonly dataSource: DataSource,
    private readonly reader: ClusterReader,
    private readonly rows: ClusterRows,
    private readonly sets: ItemSets,
    private readonly compute: Compute,
  ) {}

  /** Of the clusters that an actor sees, or of all. */
  async names(actor: Pick<Actor, 'clusters'> = {}): Promise<string[]> {
    const rows = await this.dataSource.manager.find(ClusterEntity, { select: { name: true } });
    return rows
      .map(({ name }) => name)
      .filter((name) => sees(actor, name))
      .sort(compareText);
  }

  async read(name: string, options: ReadOptions = {}): Promise<StoredCluster> {
    return usable(await this.reader.read(name), options);
  }

  async summaryOf(stored: Omit<StoredCluster, 'id' | 'itemSet'>): Promise<ClusterSummary> {
    const { name, revision, connected, updatedAt, cluster } = stored;
    const { quorate, counts } = await this.compute.cached('standing', stored);
    const { manager } = cluster;
    return { name, manager, revision, connected, updatedAt: updatedAt.toISOString(), quorate, counts };
  }

  /** For an overview: locked clusters too, and none that has been deleted since it was named. */
  async summaries(names: readonly string[]): Promise<ClusterSummary[]> {
    const found: ClusterSummary[] = [];
    for (const name of names) {
      try {
        found.push(await this.summaryOf(await this.read(name, { evenLocked: true })));
      } catch (error) {
        if (!(error instanceof Refusal && error.kind === 'missing')) throw error;
      }
    }
    return found;
  }

  async create(name: string, first: Omit<Revision, 'kind'>): Promise<StoredCluster> {
    requireMayCreate(first.actor, name);
    try {
      return await this.inTurn(name, async () => {
        const revision = await this.prepare({ ...first, kind: 'create' });
        return this.reader.remember(
          await this.sets.transaction(revision, 1, (manager, filled) =>
            this.commit(manager, name, revision, undefined, filled),
          ),
        );
      });
    } catch (error) {
      const constraint =
        error instanceof QueryFailedError && (error.driverError as { constraint?: string }).constraint;
      throw constraint === 'clusters_name_key' ? alreadyExists('cluster', name) : error;
    }
  }

  /**
   * Decides before the transaction, which so stays short, and checks under the row lock that the
   * cluster is still the same. If another process has written meanwhile, it decides again under the lock.
   */
  update(name: string, decide: Decide, options: ReadOptions = {}): Promise<StoredCluster> {
    return this.inTurn(name, async () => {
      const seen = await this.read(name, options);
      const planned = await decide(seen);
      if (!planned) return seen;
      const revision = await this.prepare(planned, seen);
      const committing = this.sets.transaction(revision, seen.revision + 1, async (manager, filled) => {
        if (isAt(seen, await head(manager, name, 'FOR UPDATE')))
          return this.commit(manager, name, revision, seen, filled);
        const current = usable(await this.reader.load(manager, name), options);
        const another = await decide(current);
        return another ? this.commit(manager, name, await this.prepare(another, current), current) : current;
      });
      return this.reader.remember(await this.orForget(name, committing));
    });
  }

  /** `check` sees the cluster under the row lock, and can refuse by throwing. */
  async remove(name: string, check?: (current: Head) => void): Promise<void> {
    requirePossibleName(name);
    await this.inTurn(name, () =>
      this.dataSource
        .transaction(async (manager) => {
          const current = await head(manager, name, 'FOR UPDATE');
          check?.(current);
          await manager.delete(ClusterEntity, { id: current.id });
        })
        .finally(() => this.reader.forget(name)),
    );
    this.compute.forget(name);
  }

  private async prepare(revision: Revision, current?: StoredCluster): Promise<Prepared> {
    const { after } = revision;
    const before = current?.cluster ?? emptyCluster(after.manager);
    const transition = { ...revision, before, diff: diffClusters(before, after, Object.is) };
    return { ...transition, entry: await prepareEntry(transition) };
  }

  private async commit(
    manager: EntityManager,
    name: string,
    revision: Prepared,
    current: StoredCluster | undefined,
    filledSet?: string,
  ): Promise<StoredCluster> {
    const stored: StoredCluster = {
      id: current?.id ?? randomUUID(),
      name,
      revision: (current?.revision ?? 0) + 1,
      connected: revision.connected ?? current?.connected ?? false,
      updatedAt: new Date(),
      itemSet: filledSet ?? current?.itemSet ?? randomUUID(),
      cluster: revision.after,
    };
    await this.rows.save(manager, revision, stored, current, filledSet !== undefined);
    await revision.inTransaction?.(manager, stored);
    if (revision.entry) await insertEntry(manager, stored, revision.entry);
    return stored;
  }

  /** A commit that reports an error may still have gone through. One that was refused has not. */
  private async orForget(name: string, committing: Promise<StoredCluster>): Promise<StoredCluster> {
    try {
      return await committing;
    } catch (error) {
      if (!(error instanceof Refusal)) this.reader.forget(name);
      throw error;
    }
  }

  /** One process's writes to a cluster queue here, and not on the database's connections. */
  private async inTurn<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    const turn = this.turns.get(name) ?? new Mutex();
    this.turns.set(name, turn);
    await turn.acquire();
    try {
      return await work();
    } finally {
      turn.release();
      if (!turn.isLocked) this.turns.delete(name);
    }
  }
}

function usable(stored: StoredCluster, { evenLocked }: ReadOptions): StoredCluster {
  if (stored.locked && !evenLocked) throw stored.locked;
  return stored;
}
