import { maxBy, union } from 'es-toolkit';
import type { GroupGrant } from '../../config/config';
import { ROLES } from '../access';

/**
 * An account has one role, so it is the highest that a group gives, on the clusters of the groups that give it.
 * Adding those of a lower role would raise the user there.
 */
export function grantFor(
  groups: readonly string[],
  byGroup: Record<string, GroupGrant>,
): GroupGrant | undefined {
  const grants = groups.filter((group) => Object.hasOwn(byGroup, group)).map((group) => byGroup[group]!);
  const role = maxBy(grants, (grant) => ROLES.indexOf(grant.role))?.role;
  if (!role) return undefined;
  const lists = grants.filter((grant) => grant.role === role).map(({ clusters }) => clusters);
  return lists.every((list) => list !== undefined) ? { role, clusters: lists.reduce(union) } : { role };
}
