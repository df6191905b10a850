import { Refusal } from '@berth/model';
import type { z } from 'zod';

/** Narrows input that fits some manager to what this cluster's manager takes. */
export function narrow<Value>(schema: z.ZodType<Value>, input: unknown, manager: string): Value {
  const { success, data, error } = schema.safeParse(input);
  if (success) return data;
  const causes = error.issues.map(({ path, message }) => [...path, message].join(': ')).join('; ');
  throw new Refusal('wrong-manager', `A ${manager} cluster does not take this: ${causes}.`);
}

/** A copy of `record` with one entry set, or removed by null. */
export function withEntry(
  record: Record<string, string>,
  name: string,
  value: string | null,
): Record<string, string> {
  const { [name]: _previous, ...rest } = record;
  return value === null ? rest : { ...record, [name]: value };
}
