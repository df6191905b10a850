import {
  groupRules,
  ruleMembers,
  type Cluster,
  type ClusterNode,
  type Guest,
  type Options,
  type Place,
  type ProxmoxCluster,
  type Resource,
  type Rule,
} from '@berth/model';
import { memoize, uniq } from 'es-toolkit';
import { byManager } from '../managers';
import type { Snapshot } from './snapshot';

/** Remembers the answer for as long as its argument, which is never changed in place, lives. */
function once<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  return memoize(compute, { cache: new WeakMap<Key, Value>() as Map<Key, Value> });
}

const indexResources = once(
  (resources: readonly Resource[]) => new Map(resources.map((resource) => [resource.id, resource])),
);

export function findResource({ resources }: Cluster, id: string): Resource | undefined {
  return indexResources(resources).get(id);
}

export function placeOf({ placement, changed }: Snapshot, id: string): Place | undefined {
  if (changed && Object.hasOwn(changed, id)) return changed[id];
  return Object.hasOwn(placement, id) ? placement[id] : undefined;
}

/** The name that people know a resource by. Only a Proxmox guest has one beside its id. */
export function nameOf(resource: Resource | undefined): string | undefined {
  return resource && 'name' in resource ? resource.name : undefined;
}

export function labelOf(cluster: Cluster, id: string): string {
  return nameOf(findResource(cluster, id)) ?? id;
}

/** A guest's tags and pool, as people type them: `tag:web`, `pool:shop`. */
export function selectorsOf({ tags, pool }: Guest): string[] {
  return [...tags.map((tag) => `tag:${tag}`), ...(pool ? [`pool:${pool}`] : [])];
}

export function nodeKeywords({ name, attributes }: ClusterNode): string {
  return [name, ...Object.values(attributes)].join(' ');
}

/** Everything that a search finds a resource by. */
export function keywordsOf(resource: Resource): string {
  const { id, comment } = resource;
  if (!('tags' in resource)) return [id, comment, resource.parent, resource.agent?.type].join(' ');
  return [id, resource.name, comment, ...selectorsOf(resource)].join(' ');
}

/** The stored rules, and those that legacy groups act as. */
export const allRules = once((cluster: Cluster): Rule[] =>
  byManager<Rule[]>(cluster, {
    proxmox: (proxmox) => [...proxmox.rules, ...groupRules(proxmox)],
    pacemaker: ({ rules }) => rules,
  }),
);

const indexMemberships = once((cluster: Cluster) => {
  const rules = new Map<string, Rule[]>();
  for (const rule of allRules(cluster))
    for (const id of ruleMembers(rule)) rules.set(id, [...(rules.get(id) ?? []), rule]);
  return rules;
});

const indexTags = once((options: Options) => {
  const tags = new Map<string, string[]>();
  for (const [tag, members] of Object.entries('tags' in options ? options.tags : {}))
    for (const id of members) tags.set(id, [...(tags.get(id) ?? []), tag]);
  return tags;
});

/** The rules that name it, and on Pacemaker those that reach it through a tag, its template, its group or its clone. */
export function rulesOf(cluster: Cluster, id: string): Rule[] {
  const resource = findResource(cluster, id);
  const through = resource && 'meta' in resource ? [resource.template, resource.parent] : [];
  const others = [
    ...(indexTags(cluster.options).get(id) ?? []),
    ...through.filter((name) => name !== undefined),
  ];
  return uniq([
    ...(indexMemberships(cluster).get(id) ?? []),
    ...others.flatMap((name) => (name === id ? [] : rulesOf(cluster, name))),
  ]);
}

/** Whether legacy groups, and not location rules, place this cluster's resources. */
export function usesGroups(cluster: Cluster): boolean {
  return asProxmox(cluster)?.options['use-location-rules'] === false;
}

export function asProxmox(cluster: Cluster): ProxmoxCluster | undefined {
  return cluster.manager === 'proxmox' ? cluster : undefined;
}
