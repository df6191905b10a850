import { compareText, type ColocationRule } from '@berth/model';

/** The union of `together` rules that are connected by shared members. */
export interface TogetherSet {
  rules: ColocationRule[];
  resources: string[];
}

export function rulesByMember<Rule extends { resources: string[] }>(
  rules: readonly Rule[],
): Map<string, Rule[]> {
  const byMember = new Map<string, Rule[]>();
  for (const rule of rules) {
    for (const member of rule.resources) {
      const others = byMember.get(member);
      if (others) others.push(rule);
      else byMember.set(member, [rule]);
    }
  }
  return byMember;
}

export function findTogetherSets(rules: readonly ColocationRule[]): TogetherSet[] {
  const byMember = rulesByMember(rules);
  const all: TogetherSet[] = [];
  const placed = new Set<string>();
  for (const first of rules) {
    if (first.resources.some((member) => placed.has(member))) continue;
    const set: TogetherSet = { rules: [], resources: [] };
    const reached = new Set([first]);
    for (const rule of reached) {
      set.rules.push(rule);
      for (const member of rule.resources) {
        if (placed.has(member)) continue;
        placed.add(member);
        set.resources.push(member);
        for (const next of byMember.get(member)!) reached.add(next);
      }
    }
    all.push(set);
  }
  return all;
}

/**
 * Whether release 5.2.0 fails to build this set. It takes the rules in order of their lowest member,
 * so a rule that touches none of the earlier ones begins a part that is never merged with the rest.
 */
export function isBridged({ rules }: TogetherSet): boolean {
  if (rules.length < 3) return false;
  const ordered = rules
    .map((rule) => ({ rule, lowest: rule.resources.reduce((a, b) => (a < b ? a : b)) }))
    .sort((a, b) => compareText(a.lowest, b.lowest) || compareText(a.rule.id, b.rule.id));
  const seen = new Set<string>();
  for (const { rule } of ordered) {
    if (seen.size > 0 && !rule.resources.some((member) => seen.has(member))) return true;
    for (const member of rule.resources) seen.add(member);
  }
  return false;
}
