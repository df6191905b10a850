import { setMaxListeners } from 'node:events';
import { Refusal } from '@berth/model';
import {
  CLIENT_LIMITS,
  LiveFailure,
  NodeClient,
  readSnapshot,
  type RawSnapshot,
  type ParsedSnapshot,
  type Source,
  type Snapshot,
} from '@berth/proxmox';
import { Injectable, Logger } from '@nestjs/common';
import { isEqual, pick } from 'es-toolkit';
import { DataSource, LessThanOrEqual } from 'typeorm';
import { Compute, noCluster } from '../compute';
import { Problem } from '../http';
import { SecretBox } from '../secrets/secret-box';
import { ConnectionEntity, type Reading } from './connection.entity';
import type { Failure } from './connection.schemas';

export const SYNC = { kind: 'sync', actor: { name: 'Proxmox VE' } } as const;

export function readingOf(result: Snapshot): Reading {
  return pick(result, ['address', 'clusterName', 'release', 'may', 'findings']);
}

/** Reads live clusters. */
@Injectable()
export class LiveReader {
  private readonly logger = new Logger('Sync');
  private readonly shutdown = new AbortController();
  readonly stopping = this.shutdown.signal;
  private readonly limits = { ...CLIENT_LIMITS, signal: this.stopping };

  constructor(
    private readonly dataSource: DataSource,
    private readonly secrets: SecretBox,
    private readonly compute: Compute,
  ) {
    setMaxListeners(0, this.stopping);
  }

  /** Tries settings that are not stored yet, so a failure is the request's. */
  tryOut(source: Source): Promise<Snapshot> {
    return readSnapshot(source, this.limits, this.parse).catch((error: unknown) => {
      throw error instanceof LiveFailure ? new Refusal(error.code, error.message) : error;
    });
  }

  /** A failure is kept with the connection, as the reason why its data grows old, and thrown as a `Problem`. */
  async read(connection: ConnectionEntity): Promise<Snapshot> {
    const startedAt = new Date();
    try {
      return await readSnapshot(this.sourceOf(connection), this.limits, this.parse);
    } catch (error) {
      if (this.stopping.aborted) throw new Problem(503, 'stopping', 'Berth is stopping.');
      const isWrongKey = error instanceof Problem && error.code === 'wrong-secret-key';
      if (!(error instanceof LiveFailure || isWrongKey)) throw error;
      const failure = pick(error, ['code', 'message']) as Failure;
      const { clusterId } = connection;
      if (!isEqual(failure, connection.failure)) this.logger.warn(failure.message);
      await this.dataSource.manager.update(
        ConnectionEntity,
        { clusterId, syncedAt: LessThanOrEqual(startedAt) },
        { failure },
      );
      throw new Problem(502, failure.code, failure.message);
    }
  }

  clientOf(source: Source, address: string, signal = this.stopping): NodeClient {
    return new NodeClient(address, source, { ...CLIENT_LIMITS, signal });
  }

  stop(): void {
    this.shutdown.abort();
  }

  private readonly parse = (answers: RawSnapshot): Promise<ParsedSnapshot> =>
    this.compute
      .run('parseReplies', { ...noCluster(), caller: { signal: this.stopping } }, answers)
      .catch((error: unknown) => {
        throw error instanceof Refusal ? new LiveFailure('bad-reply', error.message) : error;
      });

  /** The node that answered last comes first, so that a dead one delays only one sync. */
  sourceOf({ addresses, trust, tokenId, tokenSecret, reading }: ConnectionEntity): Source {
    return {
      addresses: addresses.toSorted((a, b) => Number(b === reading.address) - Number(a === reading.address)),
      trust,
      token: { id: tokenId, secret: this.secrets.open(tokenSecret) },
      clusterName: reading.clusterName,
    };
  }
}
