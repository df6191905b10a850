import { parseDate, type CalendarField, type DateTest } from '@berth/model';

const SECOND = 1000;
const DAY = 86_400 * SECOND;
const MOST_LEAPS = 5000;

interface Field {
  read(date: Date): number;
  /** The next time at which it may differ. */
  next(date: Date): number;
}

const every =
  (length: number) =>
  (date: Date): number =>
    (Math.floor(date.getTime() / length) + 1) * length;

const weekday = (date: Date): number => date.getUTCDay() || 7;
const yearday = (date: Date): number =>
  Math.floor((date.getTime() - Date.UTC(date.getUTCFullYear(), 0)) / DAY) + 1;
/** An ISO week belongs to the year of its Thursday. */
const thursday = (date: Date): Date => new Date(date.getTime() + (4 - weekday(date)) * DAY);

const FIELDS: Record<Exclude<CalendarField, 'moon'>, Field> = {
  years: { read: (date) => date.getUTCFullYear(), next: (date) => Date.UTC(date.getUTCFullYear() + 1, 0) },
  months: {
    read: (date) => date.getUTCMonth() + 1,
    next: (date) => Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1),
  },
  weekyears: { read: (date) => thursday(date).getUTCFullYear(), next: every(DAY) },
  weeks: { read: (date) => Math.ceil(yearday(thursday(date)) / 7), next: every(DAY) },
  yeardays: { read: yearday, next: every(DAY) },
  monthdays: { read: (date) => date.getUTCDate(), next: every(DAY) },
  weekdays: { read: weekday, next: every(DAY) },
  hours: { read: (date) => date.getUTCHours(), next: every(3600 * SECOND) },
  minutes: { read: (date) => date.getUTCMinutes(), next: every(60 * SECOND) },
  seconds: { read: (date) => date.getUTCSeconds(), next: every(SECOND) },
};

export interface Judgement {
  holds: boolean;
  /** When that changes, or Infinity. */
  until: number;
}

/** `now` is a whole second, in milliseconds. */
export function judgeDate(test: DateTest, now: number): Judgement {
  const [start, end] = [parseDate(test.start), parseDate(test.end)];
  const never = { holds: false, until: Infinity };
  switch (test.operation) {
    case 'gt':
      return start === undefined ? never : within(now, start + SECOND, Infinity);
    case 'lt':
      return end === undefined ? never : within(now, -Infinity, end);
    case 'in_range': {
      if (start === undefined && end === undefined) return never;
      const last = end ?? (test.duration ? addDuration(start!, test.duration) : Infinity);
      return within(now, start ?? -Infinity, last + SECOND);
    }
    case 'date_spec':
      return test.calendar ? judgeCalendar(test.calendar, now) : never;
  }
}

function within(now: number, from: number, to: number): Judgement {
  if (now >= to || from >= to) return { holds: false, until: Infinity };
  return now < from ? { holds: false, until: from } : { holds: true, until: to };
}

function addDuration(start: number, duration: NonNullable<DateTest['duration']>): number {
  const { years = 0, months = 0, weeks = 0, days = 0, hours = 0, minutes = 0, seconds = 0 } = duration;
  const date = new Date(start);
  for (const count of [years * 12, months]) {
    const day = date.getUTCDate();
    date.setUTCMonth(date.getUTCMonth() + count + 1, 0);
    date.setUTCDate(Math.min(day, date.getUTCDate()));
  }
  return date.getTime() + (weeks * 7 + days) * DAY + ((hours * 60 + minutes) * 60 + seconds) * SECOND;
}

interface Range extends Field {
  holds(date: Date): boolean;
}

function judgeCalendar(calendar: NonNullable<DateTest['calendar']>, now: number): Judgement {
  const ranges = Object.entries(FIELDS).flatMap(([name, field]): Range[] => {
    const [low, high = low] = calendar[name as CalendarField]?.split('-') ?? [];
    const holds = (date: Date): boolean =>
      field.read(date) >= Number(low) && field.read(date) <= (high ? Number(high) : Infinity);
    return low === undefined ? [] : [{ ...field, holds }];
  });
  const leapUntil = (leap: (date: Date) => number | undefined): number => {
    let time = now;
    for (let count = 0; count < MOST_LEAPS; count++) {
      const next = leap(new Date(time));
      if (next === undefined) return time;
      time = next;
    }
    return Infinity;
  };
  const nextMatch = leapUntil((date) => ranges.find((range) => !range.holds(date))?.next(date));
  if (nextMatch > now) return { holds: false, until: nextMatch };
  const ends = ranges.map((range) => leapUntil((date) => (range.holds(date) ? range.next(date) : undefined)));
  return { holds: true, until: Math.min(...ends) };
}
