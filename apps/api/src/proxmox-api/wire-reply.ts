import { WireError } from '@berth/proxmox';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { toProblem } from '../http';
import { notAuthenticated, TOKEN_FORM } from './wire-request';

/** Some clients compare it letter for letter. */
const CONTENT_TYPE = 'application/json;charset=UTF-8';
const LONGEST_REASON = 500;

export function sendData(reply: FastifyReply, data: unknown): FastifyReply {
  return send(reply, { data: data ?? null });
}

/** Some clients read nothing but the status line, so the message's first line is its reason phrase. */
export function sendError(error: unknown, request: FastifyRequest, reply: FastifyReply): FastifyReply {
  const { status, message, errors } = toWireError(error, request);
  reply.raw.statusMessage = message
    .split('\n', 1)[0]!
    .replace(/[^ -~]/g, '?')
    .slice(0, LONGEST_REASON);
  return send(reply.status(status), { data: null, message: `${message}\n`, errors });
}

/** Fastify would respell the content type of a string. */
function send(reply: FastifyReply, body: object): FastifyReply {
  return reply.header('content-type', CONTENT_TYPE).send(Buffer.from(JSON.stringify(body)));
}

function toWireError(error: unknown, { url, headers }: FastifyRequest): WireError {
  if (error instanceof WireError) return error;
  const { code = '' } = error as NodeJS.ErrnoException;
  if (code.startsWith('FST_ERR_CTP_')) return new WireError(501, (error as Error).message);
  const { status, message } = toProblem(error);
  if (status === 401)
    return headers.authorization
      ? notAuthenticated(TOKEN_FORM)
      : new WireError(401, `No ticket\n${TOKEN_FORM}`);
  if (status !== 403) return new WireError(status === 429 || status === 503 ? status : 500, message);
  const privilege = url.includes('/cluster/options') ? 'Sys.Modify' : 'Sys.Console';
  return new WireError(403, `Permission check failed (/, ${privilege})\n${message}`);
}
