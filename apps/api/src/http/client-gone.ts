import type { ExecutionContext } from '@nestjs/common';
import type { FastifyReply } from 'fastify';

/** Fires when the client hangs up before it has the whole answer. */
export function clientGone(context: ExecutionContext): AbortSignal {
  const response = context.switchToHttp().getResponse<FastifyReply>().raw;
  if (response.destroyed) return AbortSignal.abort();
  const controller = new AbortController();
  response.once('close', () => response.writableFinished || controller.abort());
  return controller.signal;
}
