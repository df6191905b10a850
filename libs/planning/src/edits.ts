import {
  groupRuleId,
  groupRules,
  listOf,
  type Change,
  type Cluster,
  type LocationRule,
  type Rule,
} from '@berth/model';
import type { Instruction } from './plan';

/** The stored rules, and those that legacy groups act as. */
export function rulesOf(cluster: Cluster): readonly Rule[] {
  switch (cluster.manager) {
    case 'proxmox':
      return [...cluster.rules, ...groupRules(cluster)];
    case 'pacemaker':
      return cluster.rules;
  }
}

export function ruleNamed(cluster: Cluster, id: string): Rule | undefined {
  return rulesOf(cluster).find((rule) => rule.id === id);
}

export function moveTo(resource: string, node: string, relocate = false): Instruction {
  return {
    text: `Move ${resource} to ${node}${relocate ? ', with a restart' : ''}.`,
    changes: [{ op: 'move-resource', resource, node, ...(relocate && { relocate }) }],
  };
}

export function putRule(rule: Rule, text: string): Instruction {
  return { text, changes: [{ op: 'put-rule', rule }] };
}

export function disable(rule: Rule): Instruction {
  return putRule({ ...rule, enabled: false }, `Disable ${rule.id}.`);
}

export function deleteRule(id: string): Instruction {
  return { text: `Delete ${id}.`, changes: [{ op: 'delete-rule', id }] };
}

export function takeOut(id: string, resources: readonly string[]): Instruction {
  return {
    text: `Take ${listOf(resources)} out of ${id}.`,
    changes: resources.map((resource) => ({ op: 'remove-rule-member', id, resource })),
  };
}

export function turnFailbackOff(resource: string): Instruction {
  return {
    text: `Turn failback off for ${resource}.`,
    changes: [{ op: 'set-resource', resource, settings: { failback: false } }],
  };
}

/** Stores a location rule, through the legacy group that it stands for if there is one. */
export function editLocation(
  cluster: Cluster,
  rule: LocationRule,
  describe: (name: string) => string,
): Instruction {
  const stored = putRule(rule, describe(rule.id));
  if (cluster.manager !== 'proxmox') return stored;
  const group = cluster.groups.find(({ id }) => groupRuleId(id) === rule.id);
  if (!group) return stored;
  if (cluster.options['use-location-rules']) {
    const changes: Change[] = [{ op: 'migrate-groups' }, ...stored.changes];
    return { text: `Migrate the groups to rules. ${stored.text}`, changes };
  }
  return {
    text: describe(`the group ${group.id}`),
    changes: [{ op: 'put-group', group: { ...group, nodes: rule.nodes, restricted: rule.strict } }],
  };
}

/** `wanted`, or that with the lowest number that makes it free. It is then taken. */
export function claimName(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted}-${number}`;
  taken.add(name);
  return name;
}

export function ruleIdsOf(cluster: Cluster): Set<string> {
  return new Set(rulesOf(cluster).map(({ id }) => id));
}
