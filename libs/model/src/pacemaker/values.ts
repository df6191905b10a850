import { z } from 'zod';
import { nameSchema, textSchema } from '../text';

/** Pacemaker's INFINITY. Every score lies within ± this. */
export const INFINITY = 1_000_000;

export const scoreSchema = z.int().min(-INFINITY).max(INFINITY).describe('1000000 is INFINITY.');

export const roleSchema = z.enum(['Stopped', 'Started', 'Unpromoted', 'Promoted']);
export type Role = z.infer<typeof roleSchema>;

export const valuesSchema = z.record(nameSchema, textSchema);
export type Values = z.infer<typeof valuesSchema>;

/** What a CIB takes as the id of a resource or a constraint. */
export const cibIdSchema = nameSchema.regex(
  /^[\p{L}_][\p{L}\p{Nd}_.-]*$/u,
  'start with a letter or "_", and use only letters, digits, "_", "." and "-"',
);

function clampScore(score: number): number {
  return Math.max(-INFINITY, Math.min(INFINITY, score));
}

const NAMED_SCORES = new Map([
  ['infinity', INFINITY],
  ['+infinity', INFINITY],
  ['-infinity', -INFINITY],
]);

export function parseScore(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const number = Number.parseInt(text, 10);
  return Number.isNaN(number) ? NAMED_SCORES.get(text.trim().toLowerCase()) : clampScore(number) || 0;
}

export function formatScore(score: number): string {
  return Math.abs(score) < INFINITY ? String(score) : score > 0 ? 'INFINITY' : '-INFINITY';
}

export function parseBoolean(text: string | undefined): boolean | undefined {
  if (text === undefined) return undefined;
  return /^(true|yes|y|on|1)$/i.test(text) ? true : /^(false|no|n|off|0)$/i.test(text) ? false : undefined;
}

const ROLES = new Map<string, Role>([
  ...roleSchema.options.map((role) => [role.toLowerCase(), role] as const),
  ['slave', 'Unpromoted'],
  ['master', 'Promoted'],
]);

export function parseRole(text: string | undefined): Role | undefined {
  return text === undefined ? undefined : ROLES.get(text.toLowerCase());
}

const UNIT_MS = { ms: 1, msec: 1, s: 1000, sec: 1000, m: 60_000, min: 60_000, h: 3_600_000, hr: 3_600_000 };
const ISO_PERIOD = /^P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?$/;
const ISO_SECONDS = [365 * 86_400, 30 * 86_400, 7 * 86_400, 86_400, 3600, 60, 1];

/** `90`, `2min` or `PT1M`, in milliseconds. */
export function parseDuration(text: string | undefined): number | undefined {
  const trimmed = text?.trim() ?? '';
  const [, count, unit = 's'] = /^(\d+)(?:\.\d*)?\s*(msec|ms|sec|s|min|m|hr|h)?$/i.exec(trimmed) ?? [];
  if (count) return Number(count) * UNIT_MS[unit.toLowerCase() as keyof typeof UNIT_MS];
  const period = ISO_PERIOD.exec(trimmed);
  return period?.slice(1).reduce((sum, part, i) => sum + numberOr0(part) * ISO_SECONDS[i]! * 1000, 0);
}

const DAY_MS = 86_400_000;
const DATE = /^(\d{4})(?:-?(\d\d)-?(\d\d)|-?(\d{3})|-?W(\d\d)-?(\d))/;
const TIME = /^(?:[T ](\d\d?)(?::?(\d\d))?(?::?(\d\d))?(?:\.\d+)?)? ?(?:Z|([+-])(\d\d):?(\d\d)?)?$/;

/** An ISO 8601 calendar, ordinal or week date, as milliseconds since 1970. The default zone is UTC. */
export function parseDate(text: string | undefined): number | undefined {
  const trimmed = text?.trim() ?? '';
  const date = DATE.exec(trimmed);
  const time = date && TIME.exec(trimmed.slice(date[0].length));
  if (!date || !time) return undefined;
  const [year = 0, month = 0, day = 0, ordinal = 0, week = 0, weekday = 0] = date.slice(1).map(numberOr0);
  const [hours = 0, minutes = 0, seconds = 0, , zoneHours = 0, zoneMinutes = 0] = time
    .slice(1)
    .map(numberOr0);
  const daysInMonth = new Date(Date.UTC(year, month, 0)).getUTCDate();
  if (month > 12 || day > daysInMonth || ordinal > 366 || week > 53 || hours > 24 || minutes > 59)
    return undefined;

  // 4 January is always in the first week.
  const firstMonday = 4 - ((new Date(Date.UTC(year, 0, 4)).getUTCDay() + 6) % 7);
  const midnight = month
    ? Date.UTC(year, month - 1, day)
    : Date.UTC(year, 0, 0) + (ordinal || firstMonday + (week - 1) * 7 + weekday - 1) * DAY_MS;
  const zone = (time[4] === '-' ? -1 : 1) * (zoneHours * 60 + zoneMinutes);
  return midnight + ((hours * 60 + minutes - zone) * 60 + seconds) * 1000;
}

function numberOr0(text: string | undefined): number {
  return Number(text) || 0;
}
