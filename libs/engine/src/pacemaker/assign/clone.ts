import { INFINITY } from '@berth/model';
import * as because from '../reasons';
import { ABSENT } from '../score-table';
import type { ClusterState } from '../state/cluster-state';
import type { Host } from '../state/host';
import type { Resource } from '../state/resource';
import { occupy } from './capacity';
import { hasFailed, instanceOrder } from './instance-order';
import { isInfluential, WALKS, type ScoreMerger } from './merge-scores';
import { assignMembers, type Assigning } from './primitive';
import { addPromotionScores, promote } from './promotion';

export function* assignClone(state: ClusterState, merger: ScoreMerger, clone: Resource): Assigning {
  const { toPrimaries, toDependents, cloning } = clone.spec;
  clone.stage = 'assigning';
  if (cloning!.promotable) addPromotionScores(state, clone);
  for (const colocation of toPrimaries) yield state.resource(colocation.primary);
  for (const colocation of toDependents) {
    if (isInfluential(state, colocation))
      merger.merge(clone.table, colocation, WALKS.intoClone, clone.scoreLog);
  }
  // Those that follow the clone go through its instances in this order too.
  clone.children.sort(instanceOrder(state, merger, clone));
  yield* new InstancePlacer(state, merger, clone).placeAll(clone.children);
  if (cloning!.promotable) promote(state, merger, clone);
  clone.stage = 'assigned';
}

/** Spreads the instances of one clone over the nodes. */
class InstancePlacer {
  private counts: number[];
  private placed = 0;

  constructor(
    private readonly state: ClusterState,
    private readonly merger: ScoreMerger,
    private readonly clone: Resource,
  ) {
    this.counts = state.hosts.map(() => 0);
  }

  *placeAll(instances: Resource[]): Assigning {
    const { max } = this.clone.spec.cloning!;
    const usable = this.state.hosts.filter(
      ({ available, index }) => available && this.clone.table[index] !== ABSENT,
    );
    const fairShare = Math.max(1, Math.floor(max / Math.max(usable.length, 1)));
    for (const instance of instances) {
      const { current, table } = instance;
      if (this.placed >= max || !current?.available || hasFailed(instance)) continue;
      if (table[current.index]! >= 0 && this.counts[current.index]! < fairShare)
        yield* this.keep(instance, current, max);
    }
    for (const instance of instances.filter(({ stage }) => stage === 'waiting')) {
      if (this.placed >= max) instance.ban(this.state.hosts, because.cloneMax(max));
      yield* this.place(instance, undefined);
      if (instance.host) this.count(instance.host);
    }
  }

  /** Lets an instance stay if its node is among the best that are still to be filled. */
  private *keep(instance: Resource, current: Host, max: number): Assigning {
    const undo = checkpoint(this.state, instance);
    const counts = [...this.counts];
    const { keepsOnlyOnBestNode } = this.state.properties.release;
    const tries = keepsOnlyOnBestNode ? 1 : max - this.placed;
    const { table } = instance.primitives[0]!;
    let hasBetterNode = this.state.hosts.some(
      ({ available, index }) => available && table[index]! > table[current.index]!,
    );
    for (let reserved = 0; reserved < tries; reserved++) {
      yield* this.place(instance, current);
      const { host } = instance;
      if (host === current) break;
      hasBetterNode ||= host !== undefined;
      undo();
      if (!host) break;
      this.counts[host.index]!++;
    }
    if (hasBetterNode && instance.spec.kind === 'group') this.state.outscoredGroups.add(this.clone.spec.name);
    this.counts = counts;
    if (instance.host) this.count(current);
  }

  private place(instance: Resource, preferred: Host | undefined): Assigning {
    const { clone, state } = this;
    instance.tries++;
    const { nodeMax } = clone.spec.cloning!;
    const [full, barred] = [because.cloneNodeMax(nodeMax), because.cloneBarred(clone.spec.id)];
    for (const host of state.hosts) {
      const isFull = this.counts[host.index]! >= nodeMax;
      if (
        instance.table[host.index] === ABSENT ||
        (host.available && !isFull && clone.table[host.index]! >= 0)
      )
        continue;
      const why = !host.available ? because.unavailable : isFull ? full : barred;
      if (instance.table[host.index]! > -INFINITY) instance.addScore(host, -INFINITY, why);
      for (const member of instance.children) {
        if (member.table[host.index]! > -INFINITY) member.addScore(host, -INFINITY, why);
      }
    }
    return assignMembers(state, this.merger, instance, preferred);
  }

  private count(host: Host): void {
    this.counts[host.index]!++;
    this.placed++;
  }
}

/** Returns what takes an instance back to how it is now. */
function checkpoint(state: ClusterState, instance: Resource): () => void {
  const saved = [instance, ...instance.children].map((resource) => {
    return {
      resource,
      table: resource.table.slice(),
      nextRole: resource.nextRole,
      entries: resource.scoreLog?.length ?? 0,
    };
  });
  return () => {
    for (const { resource, table, nextRole, entries } of saved) {
      if (resource.assigned) occupy(state, resource.assigned, resource.spec.definition.demand, -1);
      resource.table.set(table);
      resource.scoreLog?.splice(entries);
      resource.nextRole = nextRole;
      resource.stage = 'waiting';
      resource.assigned = resource.reported = undefined;
    }
  };
}
