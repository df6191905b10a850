import { cibIdSchema, type PacemakerCluster } from '@berth/model';
import { problemWith } from '../../ui';

/** Resources, rules and tags share one space of ids. */
export function takenIds({ resources, rules, options }: PacemakerCluster): string[] {
  return [...[...resources, ...rules].map(({ id }) => id), ...Object.keys(options.tags)];
}

export function newIdProblem(cluster: PacemakerCluster, id: string): string | undefined {
  return takenIds(cluster).includes(id) ? 'This name is in use.' : problemWith(cibIdSchema, id);
}
