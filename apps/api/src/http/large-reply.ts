import { Readable } from 'node:stream';
import { StreamableFile } from '@nestjs/common';
import { stringifyInSlices, type Json } from '../workers/sliced-json';

/** An answer of this type, which may be JSON already. */
export type Reply<Answer> = Answer | StreamableFile;

const type = 'application/json; charset=utf-8';

/** Sends an answer that can be many megabytes, and serves other requests meanwhile. */
export function streamed<Answer extends object>(answer: Answer): Reply<Answer> {
  return new StreamableFile(Readable.from(stringifyInSlices(answer)), { type });
}

export function forwarded<Answer>(json: Json<Answer>): Reply<Answer> {
  return new StreamableFile(json, { type });
}
