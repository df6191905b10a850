import { Injectable } from '@nestjs/common';
import { catchError, EMPTY, exhaustMap, from, share, timer, type Observable } from 'rxjs';
import { DataSource } from 'typeorm';

const POLL_MS = 400;

/** By cluster name. The id tells a cluster from an earlier one of the same name. */
export type Revisions = ReadonlyMap<string, { id: string; revision: number }>;

/**
 * Polls one small table while anybody listens. Unlike LISTEN, that needs no connection of its own, works
 * through a pooler, and misses nothing while the database restarts.
 */
@Injectable()
export class RevisionWatcher {
  readonly revisions: Observable<Revisions> = timer(POLL_MS, POLL_MS).pipe(
    exhaustMap(() => from(this.read()).pipe(catchError(() => EMPTY))),
    share(),
  );

  constructor(private readonly database: DataSource) {}

  async read(): Promise<Revisions> {
    const rows = await this.database.query<{ id: string; name: string; revision: number }[]>(
      'SELECT id, name, revision FROM clusters',
    );
    return new Map(rows.map((row) => [row.name, row]));
  }
}
