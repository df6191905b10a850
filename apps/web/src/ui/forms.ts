import { isEqual, pickBy, upperFirst } from 'es-toolkit';
import type { ZodType } from 'zod';

/** The fields whose values are not what they were. */
export function changedFields<Fields extends object>(before: Fields, after: Fields): Partial<Fields> {
  return pickBy(after, (value, field) => !isEqual(value, before[field as keyof Fields]));
}

/** What to say beside a field whose text the schema refuses. An empty field is not yet wrong. */
export function problemWith(schema: ZodType, text: string): string | undefined {
  const message = text === '' ? undefined : schema.safeParse(text).error?.issues[0]?.message;
  return message && `${upperFirst(message)}.`;
}

/** `wanted`, or else `wanted-2`, `wanted-3` and so on. */
export function freeName(wanted: string, taken: readonly string[]): string {
  const used = new Set(taken);
  let name = wanted;
  for (let number = 2; used.has(name); number++) name = `${wanted}-${number}`;
  return name;
}
