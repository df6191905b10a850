import type { Change, Cluster, Collection, Results, StepResult, WriteSteps } from '@berth/model';
import { Injectable } from '@nestjs/common';
import { Compute } from '../compute';
import { LiveWrites } from '../connections/writes/live-writes';
import type { Actor } from '../http';
import { requireItem } from './items';
import type { ClusterCall } from './routes/cluster-call';
import { ClusterStore } from './storage/cluster-store';
import { requireRevision, requireStandalone, type StoredCluster } from './storage/stored-cluster';

/** The one path of every write: a preview, and then a commit of the state that it ends in. */
@Injectable()
export class ClustersService {
  constructor(
    private readonly store: ClusterStore,
    private readonly compute: Compute,
    private readonly liveWrites: LiveWrites,
  ) {}

  /** One change, built from the cluster as it is at the moment of the write. */
  change(call: ClusterCall, build: (cluster: Cluster) => Change): Promise<Results> {
    return this.write(call, (cluster) => ({ steps: [{ changes: [build(cluster)] }], include: ['diff'] }));
  }

  /** One change to an item that the path names, and that must therefore exist. */
  changeItem(call: ClusterCall, collection: Collection, key: string, change: Change): Promise<Results> {
    return this.change(call, (cluster) => requireItem(cluster, collection, key) && change);
  }

  /** On behalf of a route, with its If-Match, dryRun and ETag. */
  async write(
    call: ClusterCall,
    build: (cluster: Cluster) => WriteSteps,
    revision?: number,
  ): Promise<Results> {
    const requestFor = (current: StoredCluster): WriteSteps => {
      call.requireMatch(current);
      requireRevision(current, revision);
      return build(current.cluster);
    };
    const isDry = call.takeDryRun();
    const seen = await this.store.read(call.name);
    const results = isDry
      ? await this.compute.run('preview', seen, requestFor(seen))
      : seen.connected
        ? await this.liveWrites.write(seen, requestFor(seen), call.actor)
        : await this.writeStandalone(call.name, call.actor, requestFor);
    call.tag({ id: seen.id, revision: results.revision });
    return results;
  }

  /** `requestFor` gets the very revision that its steps are applied to, and can refuse by throwing. */
  async writeStandalone(
    name: string,
    actor: Actor,
    requestFor: (current: StoredCluster) => WriteSteps,
  ): Promise<Results> {
    let results: StepResult[] = [];
    const { revision } = await this.store.update(name, async (current) => {
      requireStandalone(current);
      const request = requestFor(current);
      const { steps, end } = await this.compute.run('write', current, request);
      results = steps;
      const moves = steps.flatMap((step) => step.moves);
      const { id: writeId, comment } = request;
      return { kind: 'changes', actor, after: end, steps: request.steps, moves, writeId, comment };
    });
    return { revision, steps: results };
  }
}
