import type { ArgumentMetadata, PipeTransform } from '@nestjs/common';
import { minBy, upperFirst } from 'es-toolkit';
import { z } from 'zod';
import { Problem } from './problem';

const ISSUES_SHOWN = 10;
/** A request up to this size is worth checking again, for all of its faults. */
const SMALL_CHARACTERS = 100_000;

/** Keys that only carry a request's content, and mean nothing to whoever typed it. */
const WRAPPERS = ['steps', 'changes', 'settings'];
const TYPES: Record<string, string> = {
  string: 'text',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
};

interface Issue {
  path: PropertyKey[];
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
  const error = (isSmall && schema.safeParse(value, { error: plainMessage }).error) || result.error;
  const faults = error.issues
    .slice(0, ISSUES_SHOWN)
    .flatMap((issue) => pinpoint(issue, []))
    .slice(0, ISSUES_SHOWN);
  const detail = faults
    .map(({ path, message }) => `${inWords(path) || upperFirst(name)}: ${message}.`)
    .join(' ');
  const issues = faults.map(({ path, message }) => ({
    path: z.core.toDotPath(path).slice(0, 300) || name,
    message,
  }));
  throw new Problem(400, 'malformed-request', detail, { issues });
}

/** "Max restart of the resource". Programs get the exact path in `issues`. */
function inWords(path: PropertyKey[]): string {
  const keys = path.filter((key): key is string => typeof key === 'string');
  const [field = '', ...holders] = keys
    .toReversed()
    .map((key) => key.slice(0, 100).replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));
  const holder = holders.find((key) => !WRAPPERS.includes(key));
  return upperFirst(holder ? `${field} of the ${holder}` : field);
}

/** Where a schema has no message of its own. */
function plainMessage(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_type')
    return issue.input === undefined
      ? 'is missing'
      : `must be ${TYPES[issue.expected] ?? `a ${issue.expected}`}`;
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.map(String).join(', ')}`;
  if (issue.code !== 'too_small' && issue.code !== 'too_big') return undefined;
  const bound = issue.code === 'too_small' ? `at least ${issue.minimum}` : `at most ${issue.maximum}`;
  if (issue.origin === 'string' || issue.origin === 'array')
    return bound === 'at least 1'
      ? 'is empty'
      : `must have ${bound} ${issue.origin === 'string' ? 'characters' : 'items'}`;
  return issue.inclusive ? `must be ${bound}` : undefined;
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
  return [{ path, message: issue.message.slice(0, 500) }];
}
