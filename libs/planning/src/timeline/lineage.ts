import { membersByParent, type PacemakerCluster } from '@berth/model';
import { memoize } from 'es-toolkit';

/** Gives a resource's id with those of the groups and clones that hold it, and of its own members. */
export type Lineage = (id: string) => string[];

export function lineageIn({ resources }: PacemakerCluster): Lineage {
  const parents = new Map(resources.map(({ id, parent }) => [id, parent]));
  const members = membersByParent(resources);
  const above = (id: string | undefined): string[] =>
    id === undefined ? [] : [id, ...above(parents.get(id))];
  const below = (id: string): string[] => members.get(id)?.flatMap(({ id }) => [id, ...below(id)]) ?? [];
  return memoize((id: string) => [...above(id), ...below(id)]);
}
