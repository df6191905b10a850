import { z } from 'zod';
import type { Report, Source } from '../../report';

// Perl writes one field now as a number and now as a string, and leaves out or nulls what it does not know.

export function figure(schema: z.ZodNumber): z.ZodType<number | null | undefined> {
  return z.preprocess(
    (value) => (typeof value === 'string' && value !== '' ? Number(value) : value),
    schema.nullish(),
  );
}

export const truth = z
  .unknown()
  .optional()
  .transform((value) => Number(value) === 1);

/** A name that is all digits may come as a number. */
export function word(schema: z.ZodType<string>): z.ZodType<string> {
  return z.preprocess((value) => (typeof value === 'number' ? String(value) : value), schema);
}

/** The value as the schema reads it, or undefined after an error that names the field. */
export function parseOrReport<Value>(
  schema: z.ZodType<Value>,
  value: unknown,
  what: string,
  report: Report,
  at: Source,
): Value | undefined {
  const { data, error } = schema.safeParse(value);
  const [issue] = error?.issues ?? [];
  if (issue) {
    const field = JSON.stringify(issue.path.join('.').slice(0, 100));
    report.error('invalid-entry', `${what} has no valid ${field}: ${issue.message}.`, at);
  }
  return data;
}
