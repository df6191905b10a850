import { parseDate, type CalendarField, type DateTest } from '@berth/model';

const SECOND = 1000;
const DAY = 86_400 * SECOND;
const MOST_LEAPS = 5000;

interface Field {
  read(date: Date): number;
  /** The next time at which it may differ. */
  next(date: Date): number;
  /** The values that it goes round. A year has no such end. */
  cycle?: [number, number];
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
    cycle: [1, 12],
  },
  weekyears: {
    read: (date) => thursday(date).getUTCFullYear(),
    next: (date) => Math.max(every(DAY)(date), Date.UTC(thursday(date).getUTCFullYear(), 11, 29)),
  },
  weeks: { read: (date) => Math.ceil(yearday(thursday(date)) / 7), next: every(DAY), cycle: [1, 53] },
  yeardays: { read: yearday, next: every(DAY), cycle: [1, 366] },
  monthdays: { read: (date) => date.getUTCDate(), next: every(DAY), cycle: [1, 31] },
  weekdays: { read: weekday, next: every(DAY), cycle: [1, 7] },
  hours: { read: (date) => date.getUTCHours(), next: every(3600 * SECOND), cycle: [0, 23] },
  minutes: { read: (date) => date.getUTCMinutes(), next: every(60 * SECOND), cycle: [0, 59] },
  seconds: { read: (date) => date.getUTCSeconds(), next: every(SECOND), cycle: [0, 59] },
};

export interface Judgement {
  holds: boolean;
  /** When that changes, or Infinity. */
  until: number;
}

const judgements = new WeakMap<DateTest, Judgement & { since: number }>();

/** `now` is a whole second, in milliseconds. */
export function judgeDate(test: DateTest, now: number): Judgement {
  const known = judgements.get(test);
  if (known && known.since <= now && now < known.until) return known;
  const judgement = { ...judge(test, now), since: now };
  judgements.set(test, judgement);
  return judgement;
}

function judge(test: DateTest, now: number): Judgement {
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
  from: number;
  to: number;
}

function isIn(range: Range, date: Date): boolean {
  const value = range.read(date);
  return value >= range.from && value <= range.to;
}

function judgeCalendar(calendar: NonNullable<DateTest['calendar']>, now: number): Judgement {
  const ranges = Object.entries(FIELDS).flatMap(([name, field]): Range[] => {
    const [low, high = low] = calendar[name as CalendarField]?.split('-') ?? [];
    if (low === undefined) return [];
    const [least, most] = field.cycle ?? [field.read(new Date(now)), Infinity];
    const [from, to] = [Math.max(Number(low), least), Math.min(high ? Number(high) : Infinity, most)];
    // A range that takes in every value to come never ends, and so needs no search.
    return from === least && to === most ? [] : [{ ...field, from, to }];
  });
  if (ranges.some(({ from, to }) => from > to)) return { holds: false, until: Infinity };
  const leapUntil = (leap: (date: Date) => number | undefined): number => {
    let time = now;
    for (let count = 0; count < MOST_LEAPS; count++) {
      const next = leap(new Date(time));
      if (next === undefined) return time;
      time = next;
    }
    return Infinity;
  };
  const nextMatch = leapUntil((date) => ranges.find((range) => !isIn(range, date))?.next(date));
  if (nextMatch > now) return { holds: false, until: nextMatch };
  const ends = ranges.map((range) => leapUntil((date) => (isIn(range, date) ? range.next(date) : undefined)));
  return { holds: true, until: Math.min(...ends) };
}
