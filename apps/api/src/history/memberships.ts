import { keyOf, membersByParent, type Cluster, type Resource } from '@berth/model';
import { isEqual, union } from 'es-toolkit';
import type { Membership } from './history.schemas';

/** The members of each Pacemaker group and clone, in the order in which they start. */
export function memberIds(cluster: Cluster): Map<string, string[]> {
  const resources: Resource[] = cluster.resources;
  const holders = membersByParent(resources.filter((resource) => 'meta' in resource));
  holders.delete(undefined);
  return new Map(Array.from(holders, ([parent, members]) => [parent!, members.map(keyOf)]));
}

/** A diff does not tell the order of a group's members, so history keeps that beside it. */
export function changedMemberships(before: Cluster, after: Cluster): Membership[] {
  const [old, present] = [memberIds(before), memberIds(after)];
  return union([...old.keys()], [...present.keys()])
    .map((parent) => ({ parent, before: old.get(parent) ?? [], after: present.get(parent) ?? [] }))
    .filter(({ before, after }) => !isEqual(before, after));
}
