import { Readable } from 'node:stream';
import {
  StreamableFile,
  type CallHandler,
  type ExecutionContext,
  type NestInterceptor,
} from '@nestjs/common';
import { map, type Observable } from 'rxjs';
import { isLarge, stringifyInSlices, type Json } from '../workers/sliced-json';

/** An answer of this type, which may be JSON already. */
export type Reply<Answer> = Answer | Json<Answer>;

const type = 'application/json; charset=utf-8';

/** Sends a large answer in slices, so that other requests are served meanwhile. */
export class LargeReplies implements NestInterceptor {
  intercept(_: ExecutionContext, next: CallHandler): Observable<unknown> {
    return next.handle().pipe(map(toBody));
  }
}

function toBody(answer: unknown): unknown {
  if (answer instanceof Uint8Array) return new StreamableFile(answer, { type });
  if (answer instanceof StreamableFile || !isLarge(answer)) return answer;
  return new StreamableFile(Readable.from(stringifyInSlices(answer)), { type });
}
