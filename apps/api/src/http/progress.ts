import { PassThrough } from 'node:stream';
import {
  Injectable,
  StreamableFile,
  type CallHandler,
  type ExecutionContext,
  type NestInterceptor,
} from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { of, type Observable } from 'rxjs';
import type { Caller } from '../compute';
import { toJson } from '../compute/sliced-json';
import { toProblem } from './problem.filter';

const NDJSON = 'application/x-ndjson';

const listeners = new WeakMap<FastifyRequest, Caller['onProgress']>();

/** It follows progress only through `ProgressInterceptor`. */
export function callerOf({ request, raw: response }: FastifyReply): Caller {
  if (response.destroyed) return { signal: AbortSignal.abort() };
  const hangUp = new AbortController();
  response.once('close', () => response.writableFinished || hangUp.abort());
  return { signal: hangUp.signal, onProgress: listeners.get(request) };
}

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
    const send = (key: string, value: unknown): void => {
      if (!stream.writable) return;
      for (const part of [`{"${key}":`, toJson(value), '}\n']) stream.write(part);
      if (key !== 'progress') stream.end();
    };
    listeners.set(reply.request, (progress) => send('progress', progress));
    next.handle().subscribe({
      next: (result: unknown) => send('result', result),
      error: (error) => send('problem', toProblem(error).toDocument()),
    });
    reply.header('x-accel-buffering', 'no');
    return of(new StreamableFile(stream, { type: NDJSON }));
  }
}
