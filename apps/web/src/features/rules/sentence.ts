import {
  compareText,
  isProxmoxRule,
  listOf,
  type Cluster,
  type LocationRule,
  type ProxmoxRule,
  type Rule,
} from '@berth/model';
import { groupBy } from 'es-toolkit';
import { labelOf } from '../../cluster';
import { pacemakerRuleSentence } from '../pacemaker/sentence';

export type Priorities = Record<string, number>;

/** The nodes of each priority, highest first. */
export function tiersOf(nodes: Priorities): string[][] {
  return Object.entries(groupBy(Object.keys(nodes), (name) => nodes[name]!))
    .sort(([a], [b]) => Number(b) - Number(a))
    .map(([, names]) => names.sort(compareText));
}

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
  switch (rule.type) {
    case 'location':
      return rule.affinity === 'negative' ? 'Avoid' : 'Location';
    case 'colocation':
      return rule.affinity === 'together' ? 'Together' : 'Separate';
    case 'scored-location':
      return 'Location';
    case 'scored-colocation':
      return 'Colocation';
    case 'order':
      return 'Order';
    case 'ticket':
      return 'Ticket';
  }
}
