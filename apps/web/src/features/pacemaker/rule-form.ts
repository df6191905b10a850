import {
  pacemakerRuleMembers,
  testsOf,
  type PacemakerCluster,
  type PacemakerRule,
  type ResourceSet,
} from '@berth/model';
import { isEqual } from 'es-toolkit';
import type { Member, Naming } from './rule-types/rule-type';
import { ruleType } from './rule-types/rule-types';

export function namingOf(rule: PacemakerRule): Naming {
  return rule.sets
    ? 'sets'
    : rule.type === 'scored-location' && rule.pattern !== undefined
      ? 'pattern'
      : 'plain';
}

/** Who a rule names, each with its role or action. In a colocation, a follower comes before its leader. */
function membersOf(rule: PacemakerRule): Member[] {
  if (!rule.sets)
    return ruleType(rule.type)
      .members(rule)
      .filter(({ id }) => id !== undefined);
  // Within a set each follows the one before it, but a set follows the one after it.
  const inOrder = (ids: string[]): string[] => (rule.type === 'scored-colocation' ? ids.toReversed() : ids);
  return rule.sets.flatMap(({ resources, role, action }) =>
    inOrder(resources).map((id) => ({ id, role, action })),
  );
}

/** Neighbours with the same role and action share a set. */
function setsOf(members: Member[], type: PacemakerRule['type']): ResourceSet[] {
  const sets: ResourceSet[] = [];
  for (const { id, role, action } of members) {
    const how = type === 'order' ? { action } : { role };
    const last = sets.at(-1);
    if (!last || !isEqual({ ...last, ...how }, last)) sets.push({ resources: [id!], ...how });
    else if (type === 'scored-colocation') last.resources.unshift(id!);
    else last.resources.push(id!);
  }
  return sets.length > 0 ? sets : [{ resources: [] }];
}

/** A rule of another type or naming, with as many of the members and their roles as fit. It may be incomplete. */
export function reshape(
  old: PacemakerRule,
  type: PacemakerRule['type'],
  naming: Naming,
  cluster: PacemakerCluster,
): PacemakerRule {
  if (type === old.type && naming === namingOf(old)) return old;
  const members = membersOf(old);
  const { id, enabled, comment } = old;
  return ruleType(type).from({
    common: { id, enabled, comment, sets: naming === 'sets' ? setsOf(members, type) : undefined },
    naming,
    members: naming === 'sets' ? [] : members,
    same: old.type === type ? old : undefined,
    cluster,
  });
}

export function blankRule(cluster: PacemakerCluster, members: string[]): PacemakerRule {
  const seed: PacemakerRule = { type: 'order', id: '', enabled: true, sets: [{ resources: members }] };
  return reshape(seed, 'scored-location', members.length > 1 ? 'sets' : 'plain', cluster);
}

export function usualId(rule: PacemakerRule): string {
  return [rule.type.replace('scored-', ''), ...pacemakerRuleMembers(rule).slice(0, 2)].join('-');
}

/** A field that the schema lets stay empty, but that nobody means that way: an empty pattern matches everything. */
export function blankFieldOf(rule: PacemakerRule): 'pattern' | 'clauses' | undefined {
  if (rule.type !== 'scored-location') return undefined;
  if (rule.pattern === '') return 'pattern';
  const tests = rule.clauses?.flatMap(({ when }) => testsOf(when)) ?? [];
  const lacksDate = tests.some((test) => test.test === 'date' && !(test.start ?? test.end ?? test.calendar));
  return lacksDate ? 'clauses' : undefined;
}
