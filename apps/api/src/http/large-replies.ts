import { Readable } from 'node:stream';
import {
  StreamableFile,
  type CallHandler,
  type ExecutionContext,
  type NestInterceptor,
} from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { map, type Observable } from 'rxjs';
import { isLarge, stringifyInSlices } from '../compute/sliced-json';

const type = 'application/json; charset=utf-8';

/** Sends a large answer in slices, so that other requests are served meanwhile. */
export class LargeReplies implements NestInterceptor {
  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    return next.handle().pipe(map((answer) => toBody(answer, context.switchToHttp().getResponse())));
  }
}

function toBody(answer: unknown, reply: FastifyReply): unknown {
  if (answer instanceof Uint8Array) {
    void reply.type(type);
    return answer;
  }
  if (answer instanceof StreamableFile || !isLarge(answer)) return answer;
  return new StreamableFile(Readable.from(stringifyInSlices(answer)), { type });
}
