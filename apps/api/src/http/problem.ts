import { STATUS_CODES } from 'node:http';
import { z } from 'zod';

export const problemSchema = z
  .looseObject({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.string().describe('Stable: programs can rely on it.'),
    detail: z.string(),
  })
  .meta({ id: 'Problem' });
export type ProblemDocument = z.infer<typeof problemSchema>;

/** An error answer that only HTTP has a word for. What the domain turns down is a `Refusal`. */
export class Problem extends Error {
  override readonly name = 'Problem';

  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    /** Further members of the document. `retryAfter`, in seconds, is sent as the header too. */
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }

  /** As RFC 9457 lays it out. */
  toDocument(): ProblemDocument {
    const { status, code, message, details } = this;
    return {
      type: 'about:blank',
      title: STATUS_CODES[status] ?? 'Error',
      status,
      code,
      detail: message,
      ...details,
    };
  }
}
