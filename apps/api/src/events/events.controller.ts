import { PassThrough } from 'node:stream';
import { Controller, Get, Res, type BeforeApplicationShutdown } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiProduces, ApiTags } from '@nestjs/swagger';
import { isEqual } from 'es-toolkit';
import type { FastifyReply } from 'fastify';
import {
  auditTime,
  concatMap,
  filter,
  interval,
  map,
  merge,
  share,
  Subject,
  takeUntil,
  type Observable,
} from 'rxjs';
import { Authenticator } from '../access/authenticator';
import { KnownActors } from '../access/known-actors';
import { Access, Actor, FILTERS_CLUSTERS, sees } from '../http';
import { eventSchema, RevisionWatcher } from './revision-watcher';

/** Often enough that a proxy does not take the stream for dead. */
const HEARTBEAT_MS = 20_000;
/** Every sign-in has all streams checked again, but no more often than this. */
const RECHECK_MS = 500;

@ApiTags('Events')
@Controller('api/v1/events')
export class EventsController implements BeforeApplicationShutdown {
  private readonly closing = new Subject<void>();
  private readonly revocations: Observable<void>;

  constructor(
    private readonly watcher: RevisionWatcher,
    private readonly authenticator: Authenticator,
    actors: KnownActors,
  ) {
    this.revocations = actors.revocations.pipe(auditTime(RECHECK_MS), share());
  }

  @Get()
  @Access('viewer', FILTERS_CLUSTERS)
  @ApiOperation({
    summary: 'Follow the revision of every cluster that the caller sees, as server-sent events',
  })
  @ApiProduces('text/event-stream')
  @ApiOkResponse({ description: 'One message for each cluster that changes.', standardSchema: eventSchema })
  async follow(@Actor() actor: Actor, @Res() reply: FastifyReply): Promise<void> {
    const events = await this.watcher.follow();
    reply.headers({ 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' });
    if (reply.request.method === 'HEAD' || reply.raw.destroyed) return reply.send();

    const messages = events.pipe(
      map((all) => all.filter(({ cluster }) => sees(actor, cluster))),
      filter(({ length }) => length > 0),
      map((seen) => seen.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')),
    );
    const stream = new PassThrough();
    const heartbeats = merge(interval(HEARTBEAT_MS), this.revocations).pipe(map(() => ':\n\n'));
    const subscription = merge(messages, heartbeats)
      .pipe(
        concatMap(async (message) => {
          if (isEqual(await this.authenticator.identify(reply.request), actor)) return message;
          throw new Error('The token or session has ended, or has other rights now.');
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
