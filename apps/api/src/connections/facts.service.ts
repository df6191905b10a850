import { Refusal, type Cluster, type ProxmoxCluster } from '@berth/model';
import { fetchFacts, scheduleFacts, type FactLog, type Snapshot, type Source } from '@berth/proxmox';
import { Injectable, Logger } from '@nestjs/common';
import { isEqual, pick } from 'es-toolkit';
import { DataSource, type EntityManager } from 'typeorm';
import { ClusterStore, type StoredCluster } from '../clusters';
import { Compute, noCluster } from '../compute';
import { ConnectionEntity } from './connection.entity';
import { LiveReader, SYNC } from './live-reader';

/** The first batch is read at once where somebody waits for it. A small cluster needs no other. */
const AT_ONCE = { pauseMs: 0, requests: 200, ms: 5000 };
const SLOWLY = { pauseMs: 50, requests: 200, ms: 30_000 };

type Named = Pick<StoredCluster, 'id' | 'name'>;
type Context = Parameters<typeof scheduleFacts>[2] & Pick<Snapshot, 'address'> & { signal: AbortSignal };

/** Reads where a live cluster's guests can run. That takes a request for each guest, so no sync waits for it. */
@Injectable()
export class FactsService {
  private readonly logger = new Logger('Sync');
  private readonly running = new Map<string, { controller: AbortController; done: Promise<void> }>();

  constructor(
    private readonly dataSource: DataSource,
    private readonly store: ClusterStore,
    private readonly reader: LiveReader,
    private readonly compute: Compute,
  ) {}

  /** For a cluster that is not stored yet. */
  async readFirst(source: Source, read: Snapshot): Promise<{ end: Cluster; log: FactLog }> {
    const { cluster } = read;
    const batch = await this.fetch(
      source,
      cluster,
      {},
      contextOf(read, false, this.reader.stopping),
      AT_ONCE,
    );
    const { end = cluster, log } = await this.compute.run('addFacts', { ...noCluster(), cluster }, batch);
    return { end, log };
  }

  /** Reads what is due in the background. A forced refresh reads everything, and gives its first batch at once. */
  async refresh(cluster: Named, read: Snapshot, isForced = false): Promise<void> {
    if (isForced) await this.stop(cluster.id);
    if (this.running.has(cluster.id)) return;
    const controller = new AbortController();
    const context = contextOf(read, isForced, controller.signal);
    const first = this.readBatch(cluster, context, isForced ? AT_ONCE : SLOWLY);
    const readAll = async (): Promise<void> => {
      for (let hasMore = await first; hasMore;) hasMore = await this.readBatch(cluster, context, SLOWLY);
    };
    const done = readAll()
      .catch((error: unknown) => {
        const isDeleted = error instanceof Refusal && error.kind === 'missing';
        if (!isDeleted) this.logger.warn(String(error));
      })
      .finally(() => this.running.delete(cluster.id));
    this.running.set(cluster.id, { controller, done });
    if (isForced) await first;
  }

  /** Ends the refresh of one cluster, or of all. */
  async stop(...ids: string[]): Promise<void> {
    const runs = [...this.running].filter(([id]) => ids.length === 0 || ids.includes(id));
    for (const [, { controller }] of runs) controller.abort();
    await Promise.all(runs.map(([, { done }]) => done));
  }

  private async readBatch({ id, name }: Named, context: Context, pace: typeof SLOWLY): Promise<boolean> {
    const connection = await this.dataSource.manager.findOneBy(ConnectionEntity, { clusterId: id });
    if (!connection?.addresses.includes(context.address)) return false;
    const cluster = (await this.store.read(name)).cluster as ProxmoxCluster;
    const batch = await this.fetch(
      this.reader.sourceOf(connection),
      cluster,
      connection.facts,
      context,
      pace,
    );
    if (context.signal.aborted || (batch.fetched.length === 0 && isEqual(batch.log, connection.facts)))
      return false;

    let facts = batch.log;
    let isSaved = false;
    const saveLog = async (manager: EntityManager): Promise<void> => {
      await manager.update(ConnectionEntity, { clusterId: id }, { facts });
      isSaved = true;
    };
    await this.store.update(name, async (current) => {
      if (current.id !== id || !current.connected) return undefined;
      const { end, log } = await this.compute.run('addFacts', current, batch);
      facts = log;
      return end && { ...SYNC, after: end, inTransaction: saveLog };
    });
    if (!isSaved) await saveLog(this.dataSource.manager);
    return batch.fetched.length > 0;
  }

  private async fetch(
    source: Source,
    cluster: ProxmoxCluster,
    known: FactLog,
    context: Context,
    pace: typeof SLOWLY,
  ) {
    const { log, due } = scheduleFacts(cluster, known, context);
    const client = this.reader.clientOf(source, context.address, context.signal);
    return { log, fetched: await fetchFacts(client, due, pace).finally(() => client.close()) };
  }
}

function contextOf(read: Snapshot, isForced: boolean, signal: AbortSignal): Context {
  return { ...pick(read, ['address', 'master', 'lacking']), startedAt: Date.now(), isForced, signal };
}
