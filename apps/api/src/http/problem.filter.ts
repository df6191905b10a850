import { STATUS_CODES } from 'node:http';
import { Refusal, type RefusalKind } from '@berth/model';
import { Catch, HttpException, Logger, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import { kebabCase } from 'es-toolkit';
import type { FastifyReply } from 'fastify';
import { isDatabaseOutage, isDiskFull } from '../database/errors';
import { Problem } from './problem';

const REFUSAL_STATUS: Record<RefusalKind, number> = { invalid: 422, conflict: 409, missing: 404 };

const logger = new Logger('Http');

@Catch()
export class ProblemFilter implements ExceptionFilter {
  catch(error: unknown, host: ArgumentsHost): void {
    sendProblem(host.switchToHttp().getResponse<FastifyReply>(), toProblem(error));
  }
}

export function sendProblem(reply: FastifyReply, problem: Problem): void {
  if (reply.raw.headersSent) return void reply.raw.destroy();
  if (problem.status === 401) reply.header('www-authenticate', 'Bearer');
  if (problem.details.retryAfter) reply.header('retry-after', problem.details.retryAfter);
  reply.removeHeader('content-disposition');
  reply.status(problem.status).type('application/problem+json').send(problem.toDocument());
}

/** What to tell the client of an error. A fault in Berth is logged, and its message stays there. */
export function toProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof Refusal) {
    return new Problem(REFUSAL_STATUS[error.kind], error.code, error.message, error.details);
  }
  if (error instanceof HttpException) return ofStatus(error.getStatus(), error.message);
  if (isDiskFull(error)) {
    const isServers = 'severity' in error;
    return new Problem(
      507,
      'disk-full',
      isServers ? "The database server's disk is full. Make room there." : error.message,
    );
  }
  if (isDatabaseOutage(error)) {
    return new Problem(503, 'database-unavailable', 'The database is not answering.', { retryAfter: 1 });
  }
  // The client left while a stream or file was being sent.
  if ((error as NodeJS.ErrnoException | undefined)?.code === 'ERR_STREAM_PREMATURE_CLOSE') {
    return new Problem(499, 'cancelled', 'The request was cancelled.');
  }
  logger.error(error);
  return new Problem(500, 'internal-error', 'Berth failed on this request. Its log has the cause.');
}

export function ofStatus(status: number, message: string): Problem {
  const code = status === 400 ? 'malformed-request' : kebabCase(STATUS_CODES[status] ?? 'error');
  return new Problem(status, code, message);
}
