import type { Role, ScoredLocation } from '@berth/model';
import { RE2JS, RE2JSException } from 're2js';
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
  const pattern = compilePattern(rule.pattern);
  if (!pattern) throw new Dropped('Its pattern is not a regular expression.');
  return catalog.roots.flatMap((target) => {
    if (pattern.test(target.id) === isInverted) return [];
    const matcher = isInverted || !rule.clauses ? undefined : pattern.matcher(target.id);
    const submatches = matcher?.find()
      ? Array.from({ length: matcher.groupCount() + 1 }, (_, group) => matcher.group(group) ?? '')
      : undefined;
    return on(target, rule.score, rule.role, submatches);
  });
}

/** RE2 matches in linear time, whatever the pattern. Like POSIX, it is told to take the longest match. */
export function compilePattern(pattern: string): RE2JS | undefined {
  try {
    return RE2JS.compile(pattern.replace(/^!/, ''), RE2JS.LONGEST_MATCH);
  } catch (error) {
    if (error instanceof RE2JSException) return undefined;
    throw error;
  }
}
