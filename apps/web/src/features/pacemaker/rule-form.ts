import { INFINITY, pacemakerRuleMembers, type PacemakerCluster, type PacemakerRule } from '@berth/model';

/** How a rule names its resources. */
export type Naming = 'plain' | 'sets' | 'pattern';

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
  const [one, other] = naming === 'plain' ? members : [];
  const { id, enabled, comment } = old;
  const common = { id, enabled, comment, sets: naming === 'sets' ? [{ resources: members }] : undefined };
  const roleless = naming === 'sets' && { role: undefined };
  switch (type) {
    case 'scored-location': {
      const known = old.type === type ? old : { node: cluster.nodes[0]?.name, score: 100 };
      return {
        ...known,
        ...common,
        ...roleless,
        type,
        resource: one,
        pattern: naming === 'pattern' ? '' : undefined,
      };
    }
    case 'scored-colocation':
      return { ...common, type, resource: one, with: other, score: old.type === type ? old.score : INFINITY };
    case 'order':
      return { ...common, type, first: one, second: other, kind: old.type === type ? old.kind : undefined };
    case 'ticket':
      return { ...(old.type === type ? old : { ticket: '' }), ...common, ...roleless, type, resource: one };
  }
}

export function blankRule(cluster: PacemakerCluster, members: string[]): PacemakerRule {
  const seed: PacemakerRule = { type: 'order', id: '', enabled: true, sets: [{ resources: members }] };
  return reshape(seed, 'scored-location', members.length > 1 ? 'sets' : 'plain', cluster);
}

export function usualId(rule: PacemakerRule): string {
  return [rule.type.replace('scored-', ''), ...pacemakerRuleMembers(rule).slice(0, 2)].join('-');
}
