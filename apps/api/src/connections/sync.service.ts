import { Refusal } from '@berth/model';
import type { Snapshot } from '@berth/proxmox';
import { Injectable } from '@nestjs/common';
import { DataSource, LessThanOrEqual, type EntityManager, type FindOptionsWhere } from 'typeorm';
import { ClusterStore, type StoredCluster } from '../clusters';
import { Compute } from '../compute';
import type { Observation } from '../compute/jobs/live/observe';
import { ConnectionEntity } from './connection.entity';
import { FactsService } from './facts.service';
import { LiveReader, readingOf, SYNC } from './live-reader';
import { Predictions } from './predictions/predictions.service';
import { isBeingWritten, notBeingWritten } from './writes/write-lease';

type Named = Pick<StoredCluster, 'id' | 'name'>;

/** Rolls back a read that a later one, a write or a disconnection has overtaken. */
class Superseded extends Error {}

/** Keeps a stored cluster in step with the live one. */
@Injectable()
export class SyncService {
  constructor(
    private readonly dataSource: DataSource,
    private readonly store: ClusterStore,
    private readonly reader: LiveReader,
    private readonly predictions: Predictions,
    private readonly facts: FactsService,
    private readonly compute: Compute,
  ) {}

  async connectionOf({ id, name }: Named): Promise<ConnectionEntity> {
    const connection = await this.dataSource.manager.findOneBy(ConnectionEntity, { clusterId: id });
    if (connection) return connection;
    throw new Refusal('not-connected', `${name} is a standalone cluster.`, {}, 'missing');
  }

  /** Stands back during a write, which reads for itself and enters the changes under its author. */
  async sync(stored: Named, isForced = false): Promise<void> {
    const connection = await this.connectionOf(stored);
    if (isBeingWritten(connection)) return;
    const read = await this.reader.read(connection);
    await this.saveUnlessSuperseded(stored, read);
    await this.facts.refresh(stored, read, isForced);
  }

  saveUnlessSuperseded(stored: Named, read: Snapshot): Promise<void> {
    return this.save(stored, read, { syncedAt: LessThanOrEqual(read.startedAt), ...notBeingWritten() });
  }

  /** A read that finds nothing new makes no revision, and one with nothing for the history no entry. */
  async save(
    { id, name }: Named,
    read: Snapshot,
    onlyIf: FindOptionsWhere<ConnectionEntity> = {},
  ): Promise<void> {
    const where = { ...onlyIf, clusterId: id };
    const watch = await this.predictions.watch(id);
    let observation: Observation | undefined;
    let isNew = false;
    const record = (manager: EntityManager): Promise<void> => this.record(manager, where, read, observation!);
    try {
      await this.store.update(name, async (current) => {
        if (current.id !== id) throw new Superseded();
        const synced = await this.compute.run('sync', current, { read: read.cluster, watch });
        [observation, isNew] = [synced.observation, synced.end !== undefined];
        return synced.end && { ...SYNC, after: synced.end, moves: synced.moves, inTransaction: record };
      });
      if (!isNew) await this.dataSource.transaction(record);
    } catch (error) {
      if (!(error instanceof Superseded)) throw error;
    }
  }

  /** Notes a read on its connection, with what it means for the predictions. */
  private async record(
    manager: EntityManager,
    where: FindOptionsWhere<ConnectionEntity> & { clusterId: string },
    read: Snapshot,
    observation: Observation,
  ): Promise<void> {
    const { affected } = await manager.update(ConnectionEntity, where, syncedBy(read));
    if (!affected) throw new Superseded();
    await this.predictions.record(manager, where.clusterId, observation);
  }
}

export function syncedBy(read: Snapshot): Pick<ConnectionEntity, 'syncedAt' | 'reading'> & { failure: null } {
  return { syncedAt: read.startedAt, reading: readingOf(read), failure: null };
}
