import { Injectable } from '@nestjs/common';
import { catchError, EMPTY, exhaustMap, filter, from, map, scan, share, timer, type Observable } from 'rxjs';
import { DataSource } from 'typeorm';
import { z } from 'zod';

const POLL_MS = 400;

export const eventSchema = z
  .object({ cluster: z.string(), revision: z.int().nullable().describe('Null: the cluster is gone.') })
  .meta({ id: 'ClusterEvent' });
type ClusterEvent = z.infer<typeof eventSchema>;

/** By cluster name. The id tells a cluster from an earlier one of the same name. */
type Revisions = ReadonlyMap<string, { id: string; revision: number }>;

/**
 * Polls one small table while anybody listens. Unlike LISTEN, that needs no connection of its own, works
 * through a pooler, and misses nothing while the database restarts.
 */
@Injectable()
export class RevisionWatcher {
  /** The same object for as long as nothing changes. */
  private readonly revisions: Observable<Revisions> = timer(POLL_MS, POLL_MS).pipe(
    exhaustMap(() => from(this.read()).pipe(catchError(() => EMPTY))),
    scan((before, after) => (eventsBetween(before, after).length > 0 ? after : before)),
    share(),
  );
  /** All listeners but the newest ask for the same difference. */
  private last?: { before: Revisions; after: Revisions; events: ClusterEvent[] };

  constructor(private readonly database: DataSource) {}

  /** What changes from now on. While nothing does, a listener costs one comparison for each poll. */
  async follow(): Promise<Observable<ClusterEvent[]>> {
    let known = await this.read();
    return this.revisions.pipe(
      filter((after) => after !== known),
      map((after) => {
        if (this.last?.before !== known || this.last.after !== after)
          this.last = { before: known, after, events: eventsBetween(known, after) };
        known = after;
        return this.last.events;
      }),
    );
  }

  private async read(): Promise<Revisions> {
    const rows = await this.database.query<{ id: string; name: string; revision: number }[]>(
      'SELECT id, name, revision FROM clusters',
    );
    return new Map(rows.map((row) => [row.name, row]));
  }
}

function eventsBetween(before: Revisions, after: Revisions): ClusterEvent[] {
  const gone = [...before].filter(([name, { id }]) => after.get(name)?.id !== id);
  const changed = [...after].filter(([name, { id, revision }]) => {
    const old = before.get(name);
    return old?.id !== id || old.revision < revision;
  });
  return [
    ...gone.map(([cluster]) => ({ cluster, revision: null })),
    ...changed.map(([cluster, { revision }]) => ({ cluster, revision })),
  ];
}
