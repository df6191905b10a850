import { range } from 'es-toolkit';

const DAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];
const [MINUTES_A_DAY, MINUTES_A_WEEK] = [24 * 60, 7 * 24 * 60];
const SHORTHANDS = new Map([
  ['minutely', '*'],
  ['hourly', '0'],
  ['daily', '0:0'],
  ['weekly', 'mon'],
]);

/** The most seconds between two runs of a calendar event such as `mon..fri 8..17:0/30`. Null for one with a date. */
export function longestInterval(schedule: string): number | null {
  const text = schedule.trim().toLowerCase();
  const [, weekdays, time = '0:0'] = /^([a-z][a-z,.]*)?\s*([\d*][\d*,./:]*)?$/.exec(
    SHORTHANDS.get(text) ?? text,
  ) ?? ['', '?'];
  const [hourList = '', minuteList = ''] = time.includes(':') ? time.split(':') : ['*', time];
  const days = valuesOf(
    weekdays?.replace(/[a-z]+/g, (day) => String(DAYS.findIndex((name) => name.startsWith(day)))) ?? '*',
    DAYS.length,
  );
  const [hours, minutes] = [valuesOf(hourList, 24), valuesOf(minuteList, 60)];
  const runs = days.flatMap((day) =>
    hours.flatMap((hour) => minutes.map((minute) => day * MINUTES_A_DAY + hour * 60 + minute)),
  );
  if (runs.length === 0) return null;
  return 60 * Math.max(...runs.map((run, i) => (runs[i + 1] ?? runs[0]! + MINUTES_A_WEEK) - run));
}

/** The values below `end`, in order, that a list such as `0,8..17,20/2` names. None if it is invalid. */
function valuesOf(list: string, end: number): number[] {
  const spans = list.split(',').map((item) => /^(?:\*|(\d+)(?:\.\.(\d+))?)(?:\/([1-9]\d*))?$/.exec(item));
  if (!spans.every((span) => span !== null)) return [];
  return range(end).filter((value) =>
    spans.some(([, from, to, step]) => {
      const first = Number(from ?? 0);
      const last = Number(to ?? (from === undefined || step !== undefined ? end : from));
      return value >= first && value <= last && (value - first) % Number(step ?? 1) === 0;
    }),
  );
}
