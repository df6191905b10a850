import type { Simulation } from '@berth/engine';
import { Refusal } from '@berth/model';
import type { Survey } from '@berth/proxmox';
import { Injectable } from '@nestjs/common';
import { DataSource, LessThanOrEqual, type EntityManager, type FindOptionsWhere } from 'typeorm';
import { ClusterStore, ClusterWork, type StoredCluster } from '../clusters';
import { ConnectionEntity } from './connection.entity';
import { LiveReader, readingOf } from './live-reader';
import { Predictions } from './predictions/predictions.service';
import { isBeingWritten, notBeingWritten } from './writes/write-lease';

const SYNC = { kind: 'sync', actor: { name: 'Proxmox VE' } } as const;

type Named = Pick<StoredCluster, 'id' | 'name'>;

/** Rolls back a read that a later one, a write or a disconnection has overtaken. */
class Superseded extends Error {}

/** Keeps a stored cluster in step with the live one. */
@Injectable()
export class Mirror {
  constructor(
    private readonly dataSource: DataSource,
    private readonly store: ClusterStore,
    private readonly reader: LiveReader,
    private readonly predictions: Predictions,
    private readonly work: ClusterWork,
  ) {}

  async connectionOf({ id, name }: Named): Promise<ConnectionEntity> {
    const connection = await this.dataSource.manager.findOneBy(ConnectionEntity, { clusterId: id });
    if (connection) return connection;
    throw new Refusal('not-connected', `${name} is a standalone cluster.`, {}, 'missing');
  }

  /** Stands back during a write, which reads for itself and enters the changes under its author. */
  async sync(stored: Named): Promise<void> {
    const connection = await this.connectionOf(stored);
    if (isBeingWritten(connection)) return;
    await this.takeInUnlessOvertaken(stored, await this.reader.read(connection));
  }

  takeInUnlessOvertaken(stored: Named, read: Survey): Promise<void> {
    return this.takeIn(stored, read, { syncedAt: LessThanOrEqual(read.startedAt), ...notBeingWritten() });
  }

  /** A read that finds nothing new makes no revision, and one with nothing for the history no entry. */
  async takeIn(
    { id, name }: Named,
    read: Survey,
    onlyIf: FindOptionsWhere<ConnectionEntity> = {},
  ): Promise<void> {
    const where = { ...onlyIf, clusterId: id };
    let isNew = false;
    try {
      const { simulation } = await this.store.update(name, async ({ id: currentId, simulation: known }) => {
        if (currentId !== id) throw new Superseded();
        const { end: next, diff, moves } = await this.work.ask('sync', known, read.cluster);
        isNew = next !== undefined;
        return (
          next && {
            ...SYNC,
            next,
            diff,
            moves,
            within: (manager) => this.record(manager, where, read, known, next),
          }
        );
      });
      if (isNew) return;
      await this.dataSource.transaction((manager) =>
        this.record(manager, where, read, simulation, simulation),
      );
    } catch (error) {
      if (!(error instanceof Superseded)) throw error;
    }
  }

  /** Notes a read on its connection, and judges the open prediction by it. */
  async record(
    manager: EntityManager,
    where: FindOptionsWhere<ConnectionEntity> & { clusterId: string },
    read: Survey,
    known: Simulation,
    live: Simulation,
  ): Promise<void> {
    const { affected } = await manager.update(ConnectionEntity, where, {
      syncedAt: read.startedAt,
      reading: readingOf(read),
      failure: null,
    });
    if (!affected) throw new Superseded();
    await this.predictions.observe(manager, where.clusterId, known, live);
  }
}
