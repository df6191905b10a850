import { difference, isEqual, isPlainObject, union } from 'es-toolkit';

/** A field that both sides changed, each in its own way. */
export interface Collision {
  path: string[];
  mine: unknown;
  theirs: unknown;
}

export type Side = 'mine' | 'theirs';

const isNames = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

/**
 * Two people's edits of one JSON value, made into one. Objects merge field by field, and lists of names as sets.
 * Where both changed the same field, `winner` has its way.
 */
export function merge<Value>(
  base: Value,
  mine: Value,
  theirs: Value,
  winner: Side = 'mine',
): { value: Value; collisions: Collision[] } {
  const collisions: Collision[] = [];
  const visit = (base: unknown, mine: unknown, theirs: unknown, path: string[]): unknown => {
    if (isEqual(mine, base)) return theirs;
    if (isEqual(theirs, base) || isEqual(theirs, mine)) return mine;
    if (isNames(base) && isNames(mine) && isNames(theirs))
      return union(difference(theirs, difference(base, mine)), difference(mine, base));
    if (isPlainObject(base) && isPlainObject(mine) && isPlainObject(theirs)) {
      const fields = union(Object.keys(theirs), Object.keys(mine)).map(
        (name) => [name, visit(base[name], mine[name], theirs[name], [...path, name])] as const,
      );
      return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
    }
    collisions.push({ path, mine, theirs });
    return winner === 'mine' ? mine : theirs;
  };
  return { value: visit(base, mine, theirs, []) as Value, collisions };
}
