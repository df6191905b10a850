import { clusterNameSchema, Refusal } from '@berth/model';
import type { EntityManager } from 'typeorm';
import type { StoredCluster } from './stored-cluster';

/** What tells one version of a cluster from any other, without loading it. */
export type Head = Pick<StoredCluster, 'id' | 'revision' | 'connected'>;

export async function head(
  manager: EntityManager,
  name: string,
  lock: 'FOR UPDATE' | '' = '',
): Promise<Head> {
  const [row] = await manager.query<Head[]>(
    `SELECT id, revision, connected FROM clusters WHERE name = $1 ${lock}`,
    [name],
  );
  if (!row) throw missing(name);
  return row;
}

export const isAt = (a: Head, b: Head): boolean => a.id === b.id && a.revision === b.revision;

/** The database would fail on some of the text that a path can hold, such as a NUL. */
export function requirePossibleName(name: string): void {
  if (!clusterNameSchema.safeParse(name).success) throw missing(name);
}

export function missing(name: string): Refusal {
  return new Refusal('unknown-cluster', `There is no cluster "${name}".`, {}, 'missing');
}
