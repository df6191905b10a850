import {
  itemsOf,
  parseScore,
  ruleMembers,
  type Change,
  type Cluster,
  type PacemakerCluster,
  type PacemakerResource,
  type Step,
} from '@berth/model';
import { sumBy } from 'es-toolkit';

/** What the time of a run depends on. */
export interface Size {
  manager: Cluster['manager'];
  nodes: number;
  /** Resources, rules and guests. */
  items: number;
  /** The resources, or pairs of them, that Pacemaker's patterns, tags and sets bring in beyond that. */
  reach: number;
  isRebalanced: boolean;
  /** Clones and what they hold, each of which is there once for every instance. */
  cloned: number;
  /** The largest `clone-max`. A clone without one has an instance for each node. */
  cloneMax: number;
}

/** The most that a cluster can come to in the course of some steps. */
export function sizeOf(cluster: Cluster, steps: readonly Step[] = []): Size {
  const changes = steps.flatMap((step) => step.changes);
  const count = (matches: (change: Change) => boolean): number => changes.filter(matches).length;
  const isPacemaker = cluster.manager === 'pacemaker';
  const cloned = isPacemaker ? clonedIn(cluster.resources) : [];
  const turnsRebalancingOn = (change: Change): boolean =>
    change.op === 'set-options' && !!change.options['auto-rebalance'];
  return {
    manager: cluster.manager,
    nodes: cluster.nodes.length + count(({ op }) => op === 'add-node'),
    items:
      cluster.resources.length + cluster.rules.length + itemsOf(cluster, 'guests').length + changes.length,
    reach: isPacemaker ? reachOf(cluster, changes) : 0,
    isRebalanced: !isPacemaker && (cluster.options['auto-rebalance'] || changes.some(turnsRebalancingOn)),
    cloned: cloned.length + count(mayBeCloned),
    cloneMax: isPacemaker
      ? largestCloneMax([cluster.options, changes, cloned.map(({ meta, blocks }) => [meta, blocks])])
      : 0,
  };
}

function reachOf({ rules, resources, options }: PacemakerCluster, changes: Change[]): number {
  const newRules = changes.flatMap((change) => (change.op === 'put-rule' ? change.rule : []));
  const newTags = changes.map((change) => (change.op === 'set-options' ? change.options.tags : undefined));
  const tags = new Map([options.tags, ...newTags].flatMap((some) => Object.entries(some ?? {})));
  return sumBy([...rules, ...newRules], (rule) => {
    if (rule.type === 'scored-location' && rule.pattern !== undefined) return resources.length;
    const members = sumBy(ruleMembers(rule), (name) => tags.get(name)?.length ?? 1);
    if (members <= 2) return 0;
    return rule.type === 'scored-colocation' || rule.type === 'order' ? members ** 2 / 2 : members;
  });
}

function clonedIn(resources: readonly PacemakerResource[]): PacemakerResource[] {
  const cloned = new Map<string | undefined, PacemakerResource>();
  for (const resource of resources) {
    if (resource.kind === 'clone' || cloned.has(resource.parent)) cloned.set(resource.id, resource);
  }
  return [...cloned.values()];
}

function mayBeCloned(change: Change): boolean {
  if (change.op === 'set-resource') return !!change.settings.parent;
  return change.op === 'add-resource' && 'parent' in change.resource && !!change.resource.parent;
}

/** It can stand among meta attributes, defaults and conditional blocks, so this looks everywhere. */
function largestCloneMax(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  const text = (value as Record<string, unknown>)['clone-max'];
  const own = typeof text === 'string' ? (parseScore(text) ?? 0) : 0;
  return Object.values(value).reduce<number>((most, inner) => Math.max(most, largestCloneMax(inner)), own);
}
