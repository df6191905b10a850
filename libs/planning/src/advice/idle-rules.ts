import type { Simulation } from '@berth/engine';
import {
  listOf,
  parseBoolean,
  ruleMembers,
  type Cluster,
  type ColocationRule,
  type LocationRule,
  type Rule,
} from '@berth/model';
import { groupBy, isSubset } from 'es-toolkit';
import { deleteRule } from '../edits';
import type { Instruction } from '../plan';
import type { Check, Observation } from './observation';

/** The stored rules that are enabled, and in one of the states. */
function rulesIn(simulation: Simulation, ...states: string[]): Rule[] {
  const ids = new Set(
    simulation.ruleStates().flatMap(({ id, state }) => (states.includes(state) ? [id] : [])),
  );
  const rules: readonly Rule[] = simulation.cluster.rules;
  return rules.filter(({ id }) => ids.has(id));
}

export const idleRules: Check = ({ simulation }) => {
  const inForce = rulesIn(simulation, 'holding', 'broken');
  const managed = new Set(
    simulation.cluster.resources.flatMap(({ id, state }) => (state === 'ignored' ? [] : [id])),
  );
  const colocations = inForce.filter((rule) => rule.type === 'colocation');
  const byMember = groupBy(
    colocations.flatMap((rule) => rule.resources.map((id) => ({ id, rule }))),
    ({ id }) => id,
  );
  const whyIdle = (rule: Rule): string | undefined => {
    switch (rule.type) {
      case 'location':
        return idleLocation(rule, simulation.cluster, managed);
      case 'colocation':
        return idleColocation(rule, (member) => byMember[member]!.map((entry) => entry.rule), managed);
      case 'scored-location':
        return rule.score === 0 && !rule.sets && !rule.discovery && isSymmetric(simulation.cluster)
          ? 'Its score is 0.'
          : undefined;
      case 'scored-colocation':
        return rule.score === 0 && !rule.sets ? 'Its score is 0.' : undefined;
      default:
        return undefined;
    }
  };
  const idle = inForce.flatMap((rule): Observation[] => {
    const message = whyIdle(rule);
    if (!message) return [];
    const proposals = (): Instruction[][] => [[deleteRule(rule.id)]];
    const isCured: Observation['isCured'] = ({ moves }) => moves.length === 0;
    return [
      {
        code: 'no-effect',
        title: `${rule.id} has no effect`,
        message,
        rules: [rule.id],
        resources: ruleMembers(rule),
        proposals,
        isCured,
      },
    ];
  });
  return [...idle, ...suspended(rulesIn(simulation, 'suspended'))];
};

/** In an opt-in cluster, even a score of 0 lets a resource onto a node. */
function isSymmetric(cluster: Cluster): boolean {
  return (
    cluster.manager === 'pacemaker' && parseBoolean(cluster.options.properties['symmetric-cluster']) !== false
  );
}

function idleLocation(rule: LocationRule, { nodes }: Cluster, managed: Set<string>): string | undefined {
  if (!rule.resources.some((id) => managed.has(id))) return 'HA manages none of its members.';
  const priorities = new Set(
    nodes.map(({ name }) => (Object.hasOwn(rule.nodes, name) ? rule.nodes[name] : undefined)),
  );
  if (priorities.size > 1) return undefined;
  const isNegative = rule.affinity === 'negative';
  if (priorities.has(undefined))
    return isNegative || !rule.strict ? 'The cluster has none of its nodes.' : undefined;
  return isNegative ? undefined : 'It lists every node, at the same priority.';
}

function idleColocation(
  rule: ColocationRule,
  rulesOf: (member: string) => ColocationRule[],
  managed: Set<string>,
): string | undefined {
  const wider = rulesOf(rule.resources[0]!).find(
    (other) =>
      other.affinity === rule.affinity &&
      other.resources.length > rule.resources.length &&
      isSubset(other.resources, rule.resources),
  );
  if (wider) return `${wider.id} already says the same of its members.`;
  // Even an ignored member can join two together sets, or pass a separation on to its partners.
  const binding = rule.resources.filter((id) => managed.has(id) || rulesOf(id).length > 1);
  return binding.length > 1 ? undefined : 'HA manages fewer than two of its members.';
}

function suspended(rules: Rule[]): Observation[] {
  if (rules.length === 0) return [];
  const ids = rules.map(({ id }) => id);
  const enable: Instruction = {
    text: 'Turn use-location-rules on.',
    changes: [{ op: 'set-options', options: { 'use-location-rules': true } }],
  };
  return [
    {
      code: 'no-effect',
      title: `No effect while use-location-rules is off: ${listOf(ids, 3)}`,
      message: 'Location rules are kept, but legacy groups place the resources.',
      rules: ids,
      proposals: () => [[enable]],
    },
  ];
}
