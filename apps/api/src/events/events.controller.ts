import { PassThrough } from 'node:stream';
import { Controller, Get, Res, type BeforeApplicationShutdown } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiProduces, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { concatMap, interval, map, merge, Subject, takeUntil } from 'rxjs';
import { z } from 'zod';
import { Authenticator } from '../access/authenticator';
import { KnownActors } from '../access/known-actors';
import { Access } from '../http';
import { RevisionWatcher, type Revisions } from './revision-watcher';

/** Often enough that a proxy does not take the stream for dead. */
const HEARTBEAT_MS = 20_000;

const eventSchema = z
  .object({ cluster: z.string(), revision: z.int().nullable().describe('Null: the cluster is gone.') })
  .meta({ id: 'ClusterEvent' });
type ClusterEvent = z.infer<typeof eventSchema>;

@ApiTags('Events')
@Controller('api/v1/events')
export class EventsController implements BeforeApplicationShutdown {
  private readonly closing = new Subject<void>();

  constructor(
    private readonly watcher: RevisionWatcher,
    private readonly authenticator: Authenticator,
    private readonly actors: KnownActors,
  ) {}

  @Get()
  @Access('viewer')
  @ApiOperation({ summary: 'Follow the revision of every cluster, as server-sent events' })
  @ApiProduces('text/event-stream')
  @ApiOkResponse({ description: 'One message for each cluster that changes.', standardSchema: eventSchema })
  async follow(@Res() reply: FastifyReply): Promise<void> {
    let known = await this.watcher.read();
    reply.headers({ 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' });
    if (reply.request.method === 'HEAD' || reply.raw.destroyed) return reply.send();

    const messages = this.watcher.revisions.pipe(
      concatMap((revisions) => {
        const events = eventsBetween(known, revisions);
        known = revisions;
        return events.map((event) => `data: ${JSON.stringify(event)}\n\n`);
      }),
    );
    const stream = new PassThrough();
    const heartbeats = merge(interval(HEARTBEAT_MS), this.actors.revocations).pipe(map(() => ':\n\n'));
    const subscription = merge(messages, heartbeats)
      .pipe(
        concatMap(async (message) => {
          if (await this.authenticator.identify(reply.request)) return message;
          throw new Error('The token or session has ended.');
        }),
        takeUntil(this.closing),
      )
      .subscribe({
        next: (message) => stream.write(message),
        error: () => stream.end(),
        complete: () => stream.end(),
      });
    reply.raw.once('close', () => subscription.unsubscribe());
    stream.write('retry: 1000\n\n');
    void reply.send(stream);
  }

  beforeApplicationShutdown(): void {
    this.closing.next();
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
