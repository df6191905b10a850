import { difference, isEqual, isPlainObject, union } from 'es-toolkit';

export interface Reverted<Value> {
  value: Value;
  /** The paths at which a later edit is overwritten. */
  clashes: string[];
}

const isNames = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

/** Takes the edit from `before` to `after` out of `now`, and keeps whatever else has changed since. */
export function revert<Value>(before: Value, after: Value, now: Value): Reverted<Value> {
  const clashes: string[] = [];
  const walk = (before: unknown, after: unknown, now: unknown, path: string[]): unknown => {
    if (isEqual(before, after)) return now;
    if (isEqual(now, after) || isEqual(now, before)) return before;
    if (isNames(before) && isNames(after) && isNames(now)) {
      return union(difference(now, difference(after, before)), difference(before, after));
    }
    if (isPlainObject(before) && isPlainObject(after) && isPlainObject(now)) {
      const entries = union(Object.keys(now), Object.keys(before)).map((key) => {
        const own = (record: object): unknown => Object.getOwnPropertyDescriptor(record, key)?.value;
        return [key, walk(own(before), own(after), own(now), [...path, key])] as const;
      });
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    }
    clashes.push(path.join('.'));
    return before;
  };
  return { value: walk(before, after, now, []) as Value, clashes };
}
