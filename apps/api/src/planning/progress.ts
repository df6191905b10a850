import { PassThrough } from 'node:stream';
import type { Progress } from '@berth/planning';
import {
  createParamDecorator,
  Injectable,
  StreamableFile,
  type CallHandler,
  type ExecutionContext,
  type NestInterceptor,
} from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { of, type Observable } from 'rxjs';
import { clientGone, toProblem } from '../http';

const NDJSON = 'application/x-ndjson';

/** Whoever waits for an answer. */
export interface Asker {
  /** Fires when they hang up, which cancels the work. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

const listeners = new WeakMap<FastifyRequest, Asker['onProgress']>();

/** The `Asker` of a request. It follows progress only through `ProgressInterceptor`. */
export const Asker = createParamDecorator((_: unknown, context: ExecutionContext): Asker => ({
  signal: clientGone(context),
  onProgress: listeners.get(context.switchToHttp().getRequest<FastifyRequest>()),
}));

/**
 * With `Accept: application/x-ndjson`, answers in lines: any number of `{ progress }`, then `{ result }` or
 * `{ problem }`. The work lives and dies with its request, so API processes share no state about it.
 */
@Injectable()
export class ProgressInterceptor implements NestInterceptor {
  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const reply = context.switchToHttp().getResponse<FastifyReply>();
    if (!reply.request.headers.accept?.includes(NDJSON)) return next.handle();

    const stream = new PassThrough();
    const send = (line: object): unknown => stream.writable && stream.write(`${JSON.stringify(line)}\n`);
    const finish = (line: object): void => {
      send(line);
      stream.end();
    };
    listeners.set(reply.request, (progress) => send({ progress }));
    next.handle().subscribe({
      next: (result: unknown) => finish({ result }),
      error: (error) => finish({ problem: toProblem(error).toDocument() }),
    });
    reply.header('x-accel-buffering', 'no');
    return of(new StreamableFile(stream, { type: NDJSON }));
  }
}
