import { createRequire } from 'node:module';
import { Refusal, type Role, type ScoredLocation } from '@berth/model';
import { sumBy } from 'es-toolkit';
import type * as Re2 from 're2js';
import { Dropped, type Catalog } from './catalog';
import type { ResourceSpec } from './spec';

/** A location rule as it applies to one resource. */
export interface Location {
  rule: ScoredLocation;
  target: ResourceSpec;
  /** Of a rule that names one node: its index and score. */
  node: number | undefined;
  score: number | undefined;
  role: Role | undefined;
  /** What `%0` to `%9` stand for. */
  submatches: string[] | undefined;
}

export function compileLocation(
  rule: ScoredLocation,
  catalog: Catalog,
  nodes: Map<string, number>,
): Location[] {
  const node = rule.node === undefined ? undefined : nodes.get(rule.node);
  if (rule.node !== undefined && node === undefined)
    throw new Dropped(`It names ${rule.node}, which is not a node.`);
  const on = (
    target: ResourceSpec,
    score = rule.score,
    role = rule.role,
    submatches?: string[],
  ): Location => {
    return { rule, target, node, score, role, submatches };
  };
  if (rule.sets) {
    return rule.sets.flatMap((set) =>
      catalog.expand(set.resources).map((target) => on(target, set.score, set.role)),
    );
  }
  if (rule.pattern === undefined) return catalog.expand([rule.resource!]).map((target) => on(target));

  const isInverted = rule.pattern.startsWith('!');
  const pattern = compiled.get(rule) ?? regexOf(rule.pattern);
  if (!pattern) throw new Dropped('Its pattern is not a regular expression.');
  compiled.set(rule, pattern);
  return catalog.roots.flatMap((target) => {
    if (pattern.test(target.id) === isInverted) return [];
    const matcher = isInverted || !rule.clauses ? undefined : pattern.matcher(target.id);
    const submatches = matcher?.find()
      ? Array.from({ length: matcher.groupCount() + 1 }, (_, group) => matcher.group(group) ?? '')
      : undefined;
    return on(target, rule.score, rule.role, submatches);
  });
}

/** In instructions of RE2. No pattern of a permitted length comes near it without counted repeats. */
const LARGEST_NEW_PATTERN = 10_000;

/** An edit of anything else compiles the configuration again, but keeps the rule. */
const compiled = new WeakMap<ScoredLocation, Re2.RE2JS>();

/** RE2 matches in linear time, whatever the pattern. Like POSIX, it is told to take the longest match. */
function regexOf(pattern: string): Re2.RE2JS | undefined {
  // Few clusters have a pattern, and bundling this would slow every start of the command.
  const { RE2JS, RE2JSException } = createRequire(import.meta.url)('re2js') as typeof Re2;
  try {
    return RE2JS.compile(pattern.replace(/^!/, ''), RE2JS.LONGEST_MATCH);
  } catch (error) {
    if (error instanceof RE2JSException) return undefined;
    throw error;
  }
}

/** For a pattern that an edit brings. A repeat is compiled as that many copies, so a short one can be huge. */
export function compilePattern(pattern: string): Re2.RE2JS | undefined {
  const copies = sumBy([...pattern.matchAll(/(?:\{|,)(\d+),?\}/g)], ([, count]) => Number(count));
  if (copies <= LARGEST_NEW_PATTERN) {
    const regex = regexOf(pattern);
    if (!regex || regex.programSize() <= LARGEST_NEW_PATTERN) return regex;
  }
  const message = `With its repeats written out, a pattern may have about ${LARGEST_NEW_PATTERN} parts. Use + or * in place of {n}.`;
  throw new Refusal('past-limit', message);
}
