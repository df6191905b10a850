import { Readable } from 'node:stream';
import { StreamableFile } from '@nestjs/common';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyReply } from 'fastify';
import { isLarge, stringifyInSlices } from '../compute/sliced-json';
import { Problem } from './problem';

const type = 'application/json; charset=utf-8';

const MB = 2 ** 20;
/** Of all the answers above 1 MB that clients have yet to take. One that is alone may be larger. */
const MOST_BYTES_IN_FLIGHT = 256 * MB;
const STALLED_MS = 60_000;

/** Sends a job's JSON as it is, and any other large answer in slices, so that other requests are served meanwhile. */
export class JsonAdapter extends FastifyAdapter {
  private bytesInFlight = 0;

  override reply(reply: FastifyReply, answer: unknown, status?: number): FastifyReply {
    return super.reply(reply, this.toBody(answer, reply), status);
  }

  private toBody(answer: unknown, reply: FastifyReply): unknown {
    if (answer instanceof Uint8Array) {
      if (answer.length > MB && !reply.raw.destroyed) this.admit(answer.length, reply);
      void reply.type(type);
      return answer;
    }
    if (answer instanceof StreamableFile || !isLarge(answer)) return answer;
    return new StreamableFile(Readable.from(stringifyInSlices(answer)), { type });
  }

  private admit(bytes: number, { raw: response }: FastifyReply): void {
    if (this.bytesInFlight > 0 && this.bytesInFlight + bytes > MOST_BYTES_IN_FLIGHT)
      throw new Problem(503, 'busy', 'Too many large answers are under way.', { retryAfter: 5 });
    this.bytesInFlight += bytes;
    // A client that stops reading must not keep its share.
    response.setTimeout(STALLED_MS).once('close', () => (this.bytesInFlight -= bytes));
  }
}
