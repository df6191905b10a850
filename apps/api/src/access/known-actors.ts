import { Injectable } from '@nestjs/common';
import { Subject } from 'rxjs';
import { DataSource } from 'typeorm';
import { DatabaseServer } from '../database/database-server';
import type { Actor, TokenRole } from './access';

interface Holder {
  name: string;
  role: TokenRole;
  clusters: string[] | null;
  expiresAt: Date | null;
}

/**
 * Finds who holds a token or a session. On a server it asks every time, since another process may have
 * revoked it. The embedded database has one writer and one connection, so there it remembers, and
 * reads do not wait behind a long transaction.
 */
@Injectable()
export class KnownActors {
  /** Emits when this process may have ended a session or a token. */
  readonly revocations = new Subject<void>();
  private remembered = new Map<string, Holder>();

  constructor(
    private readonly database: DataSource,
    private readonly server: DatabaseServer,
  ) {}

  /** `query` selects the `name`, `role`, `clusters` and `expiresAt` that go with the digest. */
  async find(query: string, digest: string): Promise<Actor | undefined> {
    // An answer that was under way during `forget` goes into the map that was dropped.
    const { remembered } = this;
    const key = query + digest;
    const holder = remembered.get(key) ?? (await this.database.query<Holder[]>(query, [digest]))[0];
    if (!holder || (holder.expiresAt && holder.expiresAt.getTime() <= Date.now())) return undefined;
    if (this.server.embedded) remembered.set(key, holder);
    const { name, role, clusters } = holder;
    const rights = role === 'uploader' ? ({ role: 'viewer', isUploader: true } as const) : { role };
    return { name, ...rights, ...(clusters && { clusters }) };
  }

  forget(): void {
    this.remembered = new Map();
    this.revocations.next();
  }
}
