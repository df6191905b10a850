import {
  groupRules,
  isSuspended,
  type ColocationRule,
  type LocationRule,
  type ProxmoxCluster,
} from '@berth/model';

export interface RuleSet {
  location: LocationRule[];
  together: ColocationRule[];
  separate: ColocationRule[];
}

/** The rules that the manager checks: groups included, and negative ones as the positive rule they stand for. */
export function rulesInForce(cluster: ProxmoxCluster): RuleSet {
  const rules: RuleSet = { location: groupRules(cluster), together: [], separate: [] };
  for (const rule of cluster.rules) {
    if (!rule.enabled || isSuspended(rule, cluster)) continue;
    if (rule.type === 'colocation') rules[rule.affinity].push(rule);
    else rules.location.push(rule.affinity === 'negative' ? inverted(rule, cluster) : rule);
  }
  return rules;
}

function inverted(rule: LocationRule, { nodes }: ProxmoxCluster): LocationRule {
  const others = nodes.filter(({ name }) => !Object.hasOwn(rule.nodes, name));
  return { ...rule, nodes: Object.fromEntries(others.map(({ name }) => [name, 0])) };
}
