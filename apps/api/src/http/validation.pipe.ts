import type { ArgumentMetadata, PipeTransform } from '@nestjs/common';
import { minBy } from 'es-toolkit';
import { z } from 'zod';
import { Problem } from './problem';

const ISSUES_SHOWN = 10;
/** A request up to this size is worth checking again, for all of its faults. */
const SMALL_CHARACTERS = 100_000;

interface Issue {
  path: string;
  message: string;
}

/** Checks every parameter declared as `@Body({ schema })`, `@Query({ schema })` or `@Param(name, { schema })`. */
export class ValidationPipe implements PipeTransform {
  transform(value: unknown, { schema, type, data }: ArgumentMetadata): unknown {
    return schema ? parseRequest(schema as z.ZodType, value, data ?? type) : value;
  }
}

/** The value as the schema reads it, or a 400 that names each faulty field. `name` stands for the whole value. */
export function parseRequest<Value>(schema: z.ZodType<Value>, value: unknown, name = 'body'): Value {
  const result = checkQuickly(schema, value);
  if (result.success) return result.data;
  const isSmall = (JSON.stringify(value)?.length ?? 0) < SMALL_CHARACTERS;
  const error = (isSmall && schema.safeParse(value).error) || result.error;
  const issues = error.issues
    .slice(0, ISSUES_SHOWN)
    .flatMap((issue) => pinpoint(issue, []))
    .slice(0, ISSUES_SHOWN)
    .map(({ path, message }) => ({ path: path || name, message }));
  const detail = issues.map(({ path, message }) => `${path}: ${message}`).join('; ');
  throw new Problem(400, 'malformed-request', detail, { issues });
}

/** Stops at the first wrong type. Listing 100,000 faults takes zod seconds, and more overflow its stack. */
function checkQuickly<Value>(schema: z.ZodType<Value>, value: unknown): z.ZodSafeParseResult<Value> {
  const context: z.core.ParseContextInternal = { abortEarly: true };
  try {
    return schema.safeParse(value, context as z.core.ParseContext<z.core.$ZodIssue>);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new Problem(400, 'malformed-request', 'The request has too many faults to list.');
  }
}

/** Of a union, zod says only "Invalid input". The branch that came closest says what is wrong. */
function pinpoint(issue: z.core.$ZodIssue, parent: PropertyKey[]): Issue[] {
  const path = [...parent, ...issue.path];
  const causes =
    issue.code === 'invalid_union'
      ? minBy(issue.errors, (branch) => branch.length)
      : issue.code === 'invalid_key'
        ? issue.issues
        : undefined;
  if (causes) return causes.slice(0, ISSUES_SHOWN).flatMap((cause) => pinpoint(cause, path));
  return [{ path: z.core.toDotPath(path).slice(0, 300), message: issue.message.slice(0, 500) }];
}
