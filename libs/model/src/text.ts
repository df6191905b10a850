import { z } from 'zod';
import { LIMITS } from './limits';

// PostgreSQL stores neither NUL nor half of a surrogate pair.
const STORABLE = /^[^\0\p{Cs}]*$/u;

const CONTROL = /[\p{Cc}\p{Cs}]/u;

export const textSchema = z
  .string()
  .max(LIMITS.textLength)
  .refine((text) => STORABLE.test(text), 'holds a character that is not text');

/** Any node, resource, rule or group, by name. Each manager is stricter about names it creates. */
export const nameSchema = z
  .string()
  .min(1)
  .max(LIMITS.nameLength)
  .refine((name) => !CONTROL.test(name), 'holds a control character')
  .refine((name) => name !== '__proto__', 'is reserved');

export const clusterNameSchema = z
  .string()
  .regex(/^[A-Za-z0-9_-]{1,64}$/, 'use up to 64 letters, digits, "-" and "_"');

/** Orders by code unit, as the managers do: `vm:1000` comes before `vm:99`. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** "a", "a and b", "a, b and c", and past `most` items "a, b and 7 more". */
export function listOf(items: readonly string[], most = 5): string {
  const shown =
    items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}

/** "1 node", "2 nodes". */
export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Any text as one shell word. Control characters are spelled out, since a terminal acts on a pasted one even between quotes. */
export function shellWord(text: string): string {
  if (/^[\w:,=./@%+-]+$/.test(text)) return text;
  const spelled = (control: string): string => `'$'${encodeURIComponent(control).replaceAll('%', '\\x')}''`;
  return `'${text.replaceAll("'", "'\\''").replace(/\p{Cc}/gu, spelled)}'`;
}
