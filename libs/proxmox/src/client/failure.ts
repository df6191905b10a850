import { z } from 'zod';

export const failureCodeSchema = z.enum([
  'unreachable',
  'timeout',
  'untrusted-certificate',
  'token-rejected',
  'missing-privileges',
  'no-quorum',
  'other-cluster',
  'bad-reply',
  'refused',
  'drift',
]);
type FailureCode = z.infer<typeof failureCodeSchema>;

/** Something that went wrong with a live cluster. The message is for its administrator, and holds no secret. */
export class LiveFailure extends Error {
  override readonly name = 'LiveFailure';

  constructor(
    readonly code: FailureCode,
    message: string,
    /** The HTTP status, if the node answered. */
    readonly status?: number,
  ) {
    super(message);
  }
}

/** A failure below HTTP, in an administrator's words. */
export function transportFailure(host: string, error: unknown): LiveFailure {
  if (error instanceof LiveFailure) return error;
  const { name, code } = error as NodeJS.ErrnoException;
  if (name === 'TimeoutError') return new LiveFailure('timeout', `${host} did not answer in time.`);
  if (code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE') {
    return new LiveFailure('bad-reply', `${host} sent a reply too large to be a cluster's.`);
  }
  return new LiveFailure('unreachable', `${host} cannot be reached: ${CAUSES[code ?? ''] ?? code ?? name}.`);
}

const CAUSES: Record<string, string> = {
  ECONNREFUSED: 'it refuses the connection',
  ECONNRESET: 'it closed the connection',
  UND_ERR_SOCKET: 'it closed the connection',
  UND_ERR_CONNECT_TIMEOUT: 'the connection timed out',
  ENOTFOUND: 'its name is not known',
  EHOSTUNREACH: 'there is no route to it',
  ERR_SSL_WRONG_VERSION_NUMBER: 'it does not speak HTTPS',
};
