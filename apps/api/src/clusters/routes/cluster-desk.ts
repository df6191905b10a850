import {
  itemsOf,
  keyOf,
  Refusal,
  type Change,
  type Cluster,
  type Collection,
  type ItemOf,
  type PreviewRequest,
  type Results,
} from '@berth/model';
import { Injectable } from '@nestjs/common';
import { ClusterWrites } from '../cluster-writes';
import { ClusterStore } from '../storage/cluster-store';
import type { StoredCluster } from '../storage/stored-cluster';
import type { ClusterCall } from './cluster-call';

/** Reads and writes on behalf of a route, with its ETag, If-Match and dryRun. */
@Injectable()
export class ClusterDesk {
  constructor(
    private readonly store: ClusterStore,
    private readonly writes: ClusterWrites,
  ) {}

  async read(call: ClusterCall): Promise<StoredCluster> {
    const stored = await this.store.read(call.name);
    call.tag(stored);
    return stored;
  }

  async item<C extends Collection>(call: ClusterCall, collection: C, key: string): Promise<ItemOf<C>> {
    return requireItem((await this.read(call)).simulation.cluster, collection, key);
  }

  /** One change, built from the cluster as it is at the moment of the write. */
  change(call: ClusterCall, build: (cluster: Cluster) => Change): Promise<Results> {
    return this.write(call, (cluster) => ({ steps: [{ changes: [build(cluster)] }], include: ['diff'] }));
  }

  /** One change to an item that the path names, and that must therefore exist. */
  changeItem(call: ClusterCall, collection: Collection, key: string, change: Change): Promise<Results> {
    return this.change(call, (cluster) => requireItem(cluster, collection, key) && change);
  }

  async write(
    call: ClusterCall,
    build: (cluster: Cluster) => PreviewRequest,
    revision?: number,
  ): Promise<Results> {
    let id = '';
    const plan = (current: StoredCluster): PreviewRequest => {
      ({ id } = current);
      call.requireMatch(current);
      return build(current.simulation.cluster);
    };
    const results = await this.writes.apply(call.name, {
      actor: call.actor,
      plan,
      revision,
      dryRun: call.takeDryRun(),
    });
    call.tag({ id, revision: results.revision });
    return results;
  }
}

export function findItem<C extends Collection>(
  cluster: Cluster,
  collection: C,
  key: string,
): ItemOf<C> | undefined {
  return itemsOf(cluster, collection).find((item) => keyOf(item) === key);
}

export function requireItem<C extends Collection>(cluster: Cluster, collection: C, key: string): ItemOf<C> {
  const item = findItem(cluster, collection, key);
  if (item) return item;
  const noun = collection.slice(0, -1);
  throw new Refusal(`unknown-${noun}`, `The cluster has no ${noun} "${key}".`, {}, 'missing');
}

export function requireSameId(inPath: string, inBody: string): void {
  if (inPath !== inBody)
    throw new Refusal('id-mismatch', `The path names "${inPath}", but the body "${inBody}".`);
}
