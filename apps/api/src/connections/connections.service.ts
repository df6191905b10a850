import { Refusal } from '@berth/model';
import { inspectCertificate, statusOfFacts, type LiveFailure } from '@berth/proxmox';
import { Injectable } from '@nestjs/common';
import { difference, isEqual, omit, pick } from 'es-toolkit';
import { DataSource } from 'typeorm';
import { ClusterStore } from '../clusters';
import { ClusterEntity } from '../clusters/storage/cluster.entity';
import type { Actor } from '../http';
import { Metrics } from '../operations/metrics';
import { SecretBox } from '../secrets/secret-box';
import { ConnectionEntity } from './connection.entity';
import type { Connection, ConnectionSettings, Inspection, NewConnection } from './connection.schemas';
import { FactsService } from './facts.service';
import { LiveReader, readingOf } from './live-reader';
import { SyncService } from './sync.service';
import { Predictions } from './predictions/predictions.service';
import { SyncSchedule } from './sync-schedule';

const STALE_AFTER_INTERVALS = 3;

@Injectable()
export class Connections {
  constructor(
    private readonly dataSource: DataSource,
    private readonly store: ClusterStore,
    private readonly secrets: SecretBox,
    private readonly reader: LiveReader,
    private readonly syncs: SyncService,
    private readonly facts: FactsService,
    private readonly predictions: Predictions,
    private readonly schedule: SyncSchedule,
    metrics: Metrics,
  ) {
    metrics.clusterGauge(
      'berth_sync_age_seconds',
      'Time since a connected cluster was last read whole.',
      async () => (await this.list()).map(({ cluster, ageSeconds }) => ({ cluster, value: ageSeconds })),
    );
  }

  async list(): Promise<Connection[]> {
    const { manager } = this.dataSource;
    const clusters = await manager.find(ClusterEntity, {
      select: { id: true, name: true },
      where: { connected: true },
      order: { name: 'ASC' },
    });
    const connections = await manager.find(ConnectionEntity);
    return clusters.flatMap(({ id, name }) =>
      connections.filter(({ clusterId }) => clusterId === id).map((row) => describe(name, row)),
    );
  }

  async get(name: string): Promise<Connection> {
    return describe(name, await this.rowOf(name));
  }

  inspect(addresses: string[]): Promise<Inspection[]> {
    const inspectOne = (address: string): Promise<Inspection> =>
      inspectCertificate(address).then(
        (certificate) => ({ address, certificate }),
        ({ code, message }: LiveFailure) => ({ address, failure: { code, message } }),
      );
    return Promise.all(addresses.map(inspectOne));
  }

  async connect({ name, token, ...settings }: NewConnection, actor: Actor): Promise<Connection> {
    const source = { ...settings, token };
    const read = await this.reader.tryOut(source);
    const { end, log: facts } = await this.facts.readFirst(source, read);
    const row = {
      ...settings,
      ...this.sealed(token),
      facts,
      syncedAt: read.startedAt,
      reading: readingOf(read),
    };
    const { id } = await this.store.create(name, {
      actor,
      after: end,
      connected: true,
      summary: 'Connected to the live cluster.',
      inTransaction: (manager, stored) => manager.insert(ConnectionEntity, { ...row, clusterId: stored.id }),
    });
    await this.facts.refresh({ id, name }, read);
    await this.schedule.planNext(id);
    return this.get(name);
  }

  async change(name: string, { token, ...settings }: ConnectionSettings): Promise<Connection> {
    const before = await this.rowOf(name);
    const { clusterId, tokenSecret, reading } = before;
    const after = { ...pick(before, ['addresses', 'trust']), ...settings };
    const widens =
      difference(after.addresses, before.addresses).length > 0 || !isEqual(after.trust, before.trust);
    if (widens && !token) {
      throw new Refusal(
        'token-needed',
        'Give the token again. The stored one is sent only where it was meant for.',
      );
    }
    const read = token && (await this.reader.tryOut({ ...after, token, clusterName: reading.clusterName }));

    // If another token was stored meanwhile, it must not end up beside these addresses.
    const { affected } = await this.dataSource.manager.update(
      ConnectionEntity,
      { clusterId, tokenSecret },
      { ...after, ...(token && this.sealed(token)) },
    );
    if (!affected)
      throw new Refusal(
        'connection-changed',
        'The connection was changed meanwhile. Try again.',
        {},
        'conflict',
      );
    if (read) await this.syncs.saveUnlessSuperseded({ id: clusterId, name }, read);
    await this.schedule.planNext(clusterId);
    return this.get(name);
  }

  async sync(name: string): Promise<Connection> {
    const stored = await this.store.read(name);
    await this.syncs.sync(stored, true);
    await this.schedule.planNext(stored.id);
    return this.get(name);
  }

  async dismissInterruption(name: string): Promise<void> {
    const { clusterId } = await this.rowOf(name);
    await this.dataSource.manager.update(ConnectionEntity, { clusterId }, { interruption: null });
  }

  async disconnect(name: string, actor: Actor): Promise<void> {
    const { clusterId } = await this.rowOf(name);
    await this.facts.stop(clusterId);
    await this.store.update(name, ({ cluster }) => ({
      kind: 'sync',
      actor,
      after: cluster,
      connected: false,
      summary: 'Disconnected from the live cluster.',
      inTransaction: async (manager) => {
        await manager.delete(ConnectionEntity, { clusterId });
        await this.predictions.abandon(manager, clusterId);
      },
    }));
  }

  private async rowOf(name: string): Promise<ConnectionEntity> {
    return this.syncs.connectionOf(await this.store.read(name));
  }

  private sealed({ id, secret }: NewConnection['token']): Pick<ConnectionEntity, 'tokenId' | 'tokenSecret'> {
    return { tokenId: id, tokenSecret: this.secrets.seal(secret) };
  }
}

function describe(cluster: string, row: ConnectionEntity): Connection {
  const { syncedAt, reading, failure, intervalSeconds } = row;
  const ageSeconds = Math.max(0, Math.floor((Date.now() - syncedAt.getTime()) / 1000));
  return {
    cluster,
    ...pick(row, ['addresses', 'trust', 'tokenId', 'writable', 'intervalSeconds']),
    syncedAt: syncedAt.toISOString(),
    ageSeconds,
    stale: failure !== null || ageSeconds > STALE_AFTER_INTERVALS * intervalSeconds,
    failure,
    liveName: reading.clusterName,
    ...omit(reading, ['clusterName']),
    facts: statusOfFacts(row.facts),
    interruption: row.interruption,
  };
}
