import type { ProxmoxCluster } from './cluster';
import type { ProxmoxResource } from './resource';
import type { Group, LocationRule, ProxmoxRule } from './rule';

export const groupRuleId = (group: string): string => `ha-group-${group}`;

/** The location rule that each group with members acts as. */
export function groupRules({ groups, resources }: ProxmoxCluster): LocationRule[] {
  if (groups.length === 0) return [];
  const members = new Map<string | undefined, string[]>(groups.map(({ id }) => [id, []]));
  for (const { id, group } of resources) members.get(group)?.push(id);
  return groups
    .map(({ id, nodes, restricted, comment }): LocationRule => ({
      type: 'location',
      id: groupRuleId(id),
      enabled: true,
      ...(comment !== undefined && { comment }),
      resources: members.get(id) ?? [],
      nodes,
      strict: restricted,
    }))
    .filter((rule) => rule.resources.length > 0);
}

/** A group overrides its members' own failback, and a missing group turns it on. */
export function failbackInForce(
  { group, failback }: ProxmoxResource,
  groups: ReadonlyMap<string, Group>,
): boolean {
  return group === undefined ? failback : !groups.get(group)?.nofailback;
}

/** A location rule is kept, but not in force, while `use-location-rules` is off. */
export function isSuspended(rule: ProxmoxRule, { options }: ProxmoxCluster): boolean {
  return rule.type === 'location' && !options['use-location-rules'];
}

/**
 * The cluster with its groups as rules and failback values, and the same rules in force as before:
 * one that was suspended becomes disabled. The caller checks that the new rule ids are free.
 */
export function withGroupsAsRules(cluster: ProxmoxCluster): ProxmoxCluster {
  const groups = new Map(cluster.groups.map((group) => [group.id, group]));
  const resources = cluster.resources.map((resource) => {
    const { group, ...rest } = resource;
    return group === undefined ? resource : { ...rest, failback: failbackInForce(resource, groups) };
  });
  const kept = cluster.rules.map((rule) => (isSuspended(rule, cluster) ? { ...rule, enabled: false } : rule));
  return {
    ...cluster,
    options: { ...cluster.options, 'use-location-rules': true },
    resources,
    rules: [...kept, ...groupRules(cluster)],
    groups: [],
  };
}
