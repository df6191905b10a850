import { pacemakerRuleMembers, Refusal, type PacemakerCluster } from '@berth/model';

/** The groups and clones that hold no primitive. Pacemaker's schema has no such thing. */
export function emptyHolders({ resources }: PacemakerCluster): Set<string> {
  const [empty, filled] = [new Set<string>(), new Set<string | undefined>()];
  // Members come after their holder.
  for (const { id, kind, parent } of resources.toReversed()) {
    if ((kind === 'group' || kind === 'clone') && !filled.has(id)) empty.add(id);
    else filled.add(parent);
  }
  return empty;
}

export function withoutEmptyHolders(cluster: PacemakerCluster): PacemakerCluster {
  const empty = emptyHolders(cluster);
  if (empty.size === 0) return cluster;
  return { ...cluster, resources: cluster.resources.filter(({ id }) => !empty.has(id)) };
}

/** Pacemaker rejects a whole CIB in which a rule or tag names something that is not there. */
export function refuseDanglingNames(cluster: PacemakerCluster): void {
  const { resources, rules, options, kept: sections } = cluster;
  if (sections.cib?.attributes?.['validate-with'] === 'none') return;
  const empty = emptyHolders(cluster);
  const known = new Set([...resources.map(({ id }) => id), ...Object.keys(options.tags)]);
  const hasBundle = resources.some(({ kind }) => kind === 'bundle');
  const users = [
    ...rules.filter(({ enabled }) => enabled).map((rule) => [rule.id, pacemakerRuleMembers(rule)] as const),
    ...Object.entries(options.tags),
  ];
  const isInBundle = (id: string): boolean =>
    hasBundle && resources.some(({ kept }) => kept?.children?.some((xml) => xml.includes(` id="${id}"`)));
  for (const [user, members] of users) {
    const missing = members.find((id) => empty.has(id) || !(known.has(id) || isInBundle(id)));
    if (missing === undefined) continue;
    const cure = empty.has(missing) ? 'has no members. Give it one' : 'does not exist. Add it';
    const message = `Pacemaker would reject this: ${user} names ${missing}, which ${cure}, or change ${user}.`;
    throw new Refusal('rejected-by-pacemaker', message);
  }
}
