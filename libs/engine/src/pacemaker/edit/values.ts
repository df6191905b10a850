import {
  listOf,
  PACEMAKER_SETTINGS,
  parseBoolean,
  parseDuration,
  parseScore,
  Refusal,
  type Values,
} from '@berth/model';

const SYNTAX = {
  boolean: { parse: parseBoolean, expected: 'true or false' },
  score: { parse: parseScore, expected: 'a whole number or INFINITY' },
  duration: { parse: parseDuration, expected: 'a duration, such as 90s or 5min' },
};

/** Pacemaker would silently use the default in place of a value that it cannot read. Values already there may stay. */
export function requireReadable(
  scope: keyof typeof PACEMAKER_SETTINGS,
  before: Values,
  after: Values | undefined,
): void {
  for (const { name, takes } of PACEMAKER_SETTINGS[scope]) {
    const value = after?.[name];
    if (value === undefined || value === before[name]) continue;
    const isChoice = typeof takes !== 'string';
    if (
      isChoice
        ? takes.some((word) => word.toLowerCase() === value.toLowerCase())
        : SYNTAX[takes].parse(value) !== undefined
    )
      continue;
    const expected = isChoice ? `one of ${listOf(takes, takes.length)}` : SYNTAX[takes].expected;
    throw new Refusal('invalid-value', `${name} takes ${expected}, not "${value}".`);
  }
}

export function requireAmounts(utilization: Values = {}): void {
  for (const [name, value] of Object.entries(utilization)) {
    if (!/^\d{1,9}$/.test(value))
      throw new Refusal('invalid-value', `The utilization ${name} takes a whole number, not "${value}".`);
  }
}
