import {
  isProxmoxRule,
  listOf,
  type Cluster,
  type LocationRule,
  type ProxmoxRule,
  type Rule,
} from '@berth/model';
import { labelOf } from '../../cluster';
import { pacemakerRuleSentence, ruleType } from '../pacemaker/rule-types/rule-types';
import { tiersOf } from './priorities';
import { kindOf, RULE_KINDS } from './rule-form';

const anyOf = (names: string[]): string => listOf(names).replace(/ and (?!.* and )/, ' or ');

/** Where a location rule or a group puts `subject`. */
export function locationSentence(
  subject: string,
  { nodes, strict, affinity }: Pick<LocationRule, 'nodes' | 'strict' | 'affinity'>,
): string {
  if (affinity === 'negative') {
    const avoided = Object.keys(nodes);
    return strict
      ? `Never run ${subject} on ${anyOf(avoided)}.`
      : `Keep ${subject} off ${listOf(avoided)} while any other node is usable.`;
  }
  const order = tiersOf(nodes).map(anyOf).join(', else ');
  return `Run ${subject} on ${order}, ${strict ? 'and nowhere else' : 'else on any node'}.`;
}

function proxmoxSentence(rule: ProxmoxRule, cluster: Cluster): string {
  const members = listOf(
    rule.resources.map((id) => labelOf(cluster, id)),
    4,
  );
  if (rule.type === 'location') return locationSentence(members, rule);
  return `Keep ${members} on ${rule.affinity === 'together' ? 'the same node' : 'different nodes'}.`;
}

export function ruleSentence(rule: Rule, cluster: Cluster): string {
  return isProxmoxRule(rule) ? proxmoxSentence(rule, cluster) : pacemakerRuleSentence(rule);
}

export function kindLabel(rule: Rule): string {
  return (isProxmoxRule(rule) ? RULE_KINDS[kindOf(rule)] : ruleType(rule.type)).label;
}
