import { listOf, Refusal, type Cluster, type ClusterNode } from '@berth/model';
import { difference, intersection } from 'es-toolkit';
import { nodeNamed, nodesOf } from '../nodes';
import { leftFreeIn } from './amounts';
import type { NodePool } from './schema';

const MOST_POOLS = 256;

/** A node that is added in a draft joins a pool by this attribute, since pools are saved outside the draft. */
export const POOL_ATTRIBUTE = 'node-pool';

export function membersOf(pool: NodePool, cluster: Cluster, all: readonly NodePool[] = []): ClusterNode[] {
  const listed = new Set(all.flatMap(({ nodes }) => nodes));
  return nodesOf(cluster).filter(
    ({ name, attributes }) =>
      pool.nodes.includes(name) || (attributes[POOL_ATTRIBUTE] === pool.name && !listed.has(name)),
  );
}

/** Refuses what the schema lets through, but that makes no sense. */
export function checkPool(pool: NodePool): void {
  leftFreeIn(pool);
  if (typeof pool.standby === 'string' && parseInt(pool.standby, 10) > 100)
    throw new Refusal(
      'invalid-pool',
      `Pool ${pool.name}: a standby of ${pool.standby} is more than its maximum.`,
    );
  if (pool.minPerZone > pool.maxPerZone) {
    const range = `minPerZone (${pool.minPerZone}) is above maxPerZone (${pool.maxPerZone})`;
    throw new Refusal('invalid-pool', `Pool ${pool.name}: ${range}.`);
  }
}

/** Checks a pool that is to join the stored ones, or replace its namesake. It may keep nodes that are gone. */
export function checkPlaceOf(pool: NodePool, stored: readonly NodePool[], cluster: Cluster): void {
  checkPool(pool);
  const known = stored.find(({ name }) => name === pool.name)?.nodes ?? [];
  for (const node of difference(pool.nodes, known)) nodeNamed(cluster, node);
  const others = stored.filter(({ name }) => name !== pool.name);
  if (others.length >= MOST_POOLS)
    throw new Refusal('too-many-pools', `A cluster has at most ${MOST_POOLS} node pools.`);
  for (const other of others) {
    const shared = intersection(pool.nodes, other.nodes);
    if (shared.length > 0) {
      throw new Refusal(
        'node-in-two-pools',
        `Pool ${other.name} already has ${listOf(shared)}.`,
        {},
        'conflict',
      );
    }
  }
}

/** The imported pools as they are to be stored. A manifest names no nodes, so a pool keeps those it has. */
export function withImported(
  stored: readonly NodePool[],
  imported: readonly NodePool[],
  cluster: Cluster,
): NodePool[] {
  const all = new Map(stored.map((pool) => [pool.name, pool]));
  const taken = stored.flatMap(({ nodes }) => nodes);
  return imported.map((pool) => {
    const merged = {
      ...pool,
      nodes: [...(all.get(pool.name)?.nodes ?? []), ...difference(pool.nodes, taken)],
    };
    checkPlaceOf(merged, [...all.values()], cluster);
    all.set(pool.name, merged);
    return merged;
  });
}
