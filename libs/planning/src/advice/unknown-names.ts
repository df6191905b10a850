import {
  groupRules,
  listOf,
  type Change,
  type Cluster,
  type ProxmoxCluster,
  type ProxmoxRule,
} from '@berth/model';
import { difference, omit, uniq } from 'es-toolkit';
import { deleteRule, editLocation, takeOut } from '../edits';
import type { Instruction } from '../plan';
import type { Check, Observation } from './observation';

/** On Pacemaker a rule that names something unknown is dropped, and is reported as that. */
export const unknownNames: Check = ({ simulation: { cluster } }) => {
  if (cluster.manager !== 'proxmox') return [];
  const resources = new Set(cluster.resources.map(({ id }) => id));
  const nodes = new Set(cluster.nodes.map(({ name }) => name));
  const inRules = [...cluster.rules, ...groupRules(cluster)].flatMap((rule): Observation[] => {
    const goneResources = rule.resources.filter((id) => !resources.has(id));
    const goneNodes =
      rule.type === 'location' ? Object.keys(rule.nodes).filter((node) => !nodes.has(node)) : [];
    const gone = listOf([...goneResources, ...goneNodes]);
    if (!gone) return [];
    return [
      {
        code: 'unknown-name',
        title: `${rule.id} names ${gone}`,
        message: `The cluster has no such ${goneNodes.length > 0 ? 'node' : 'HA resource'}, but the manager still counts it when it checks the rules.`,
        rules: [rule.id],
        resources: goneResources,
        proposals: () => [[prune(cluster, rule, goneResources, goneNodes)]],
      },
    ];
  });
  return [...inRules, ...missingGroups(cluster)];
};

function prune(
  cluster: Cluster,
  rule: ProxmoxRule,
  goneResources: string[],
  goneNodes: string[],
): Instruction {
  const resources = difference(rule.resources, goneResources);
  if (rule.type === 'colocation')
    return resources.length < 2 ? deleteRule(rule.id) : takeOut(rule.id, goneResources);
  const nodes = omit(rule.nodes, goneNodes);
  if (resources.length === 0 || Object.keys(nodes).length === 0) return deleteRule(rule.id);
  const gone = listOf([...goneResources, ...goneNodes]);
  return editLocation(cluster, { ...rule, resources, nodes }, (name) => `Take ${gone} out of ${name}.`);
}

function missingGroups({ groups, resources }: ProxmoxCluster): Observation[] {
  const known = new Set(groups.map(({ id }) => id));
  const named = uniq(
    resources.flatMap(({ group }) => (group === undefined || known.has(group) ? [] : [group])),
  );
  return named.map((group) => {
    const members = resources.flatMap((resource) => (resource.group === group ? [resource.id] : []));
    const changes = members.map((resource): Change => ({
      op: 'set-resource',
      resource,
      settings: { group: null },
    }));
    return {
      code: 'unknown-name',
      title: `The group ${group} does not exist`,
      message: `It is named by ${listOf(members)}, which can therefore run on any node.`,
      resources: members,
      proposals: () => [[{ text: `Clear the group of ${listOf(members)}.`, changes }]],
    };
  });
}
