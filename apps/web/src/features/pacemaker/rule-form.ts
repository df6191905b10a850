import { pacemakerRuleMembers, type PacemakerCluster, type PacemakerRule } from '@berth/model';
import type { Naming } from './rule-types/rule-type';
import { ruleType } from './rule-types/rule-types';

export function namingOf(rule: PacemakerRule): Naming {
  return rule.sets
    ? 'sets'
    : rule.type === 'scored-location' && rule.pattern !== undefined
      ? 'pattern'
      : 'plain';
}

/** A rule of another type or naming, with as many of the members as fit. It may be incomplete. */
export function reshape(
  old: PacemakerRule,
  type: PacemakerRule['type'],
  naming: Naming,
  cluster: PacemakerCluster,
): PacemakerRule {
  const members = pacemakerRuleMembers(old);
  const { id, enabled, comment } = old;
  return ruleType(type).from({
    common: { id, enabled, comment, sets: naming === 'sets' ? [{ resources: members }] : undefined },
    naming,
    members: naming === 'plain' ? members : [],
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
