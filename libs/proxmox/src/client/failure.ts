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
