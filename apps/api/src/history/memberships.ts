import type { Cluster } from '@berth/model';
import { isEqual, union } from 'es-toolkit';
import type { Membership } from './history.schemas';

/** The members of each Pacemaker group and clone, in the order in which they start. */
export function membersByParent(cluster: Cluster): Map<string, string[]> {
  const members = new Map<string, string[]>();
  if (cluster.manager !== 'pacemaker') return members;
  for (const { id, parent } of cluster.resources) {
    if (parent === undefined) continue;
    if (!members.has(parent)) members.set(parent, []);
    members.get(parent)!.push(id);
  }
  return members;
}

/** A diff does not tell the order of a group's members, so history keeps that beside it. */
export function changedMemberships(before: Cluster, after: Cluster): Membership[] {
  const [old, present] = [membersByParent(before), membersByParent(after)];
  return union([...old.keys()], [...present.keys()])
    .map((parent) => ({ parent, before: old.get(parent) ?? [], after: present.get(parent) ?? [] }))
    .filter(({ before, after }) => !isEqual(before, after));
}
