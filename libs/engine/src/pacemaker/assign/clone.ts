import { INFINITY } from '@berth/model';
import * as because from '../reasons';
import type { Host } from '../state/host';
import type { Scene } from '../state/scene';
import type { Unit } from '../state/unit';
import { ABSENT } from '../table';
import { isInfluential, WALKS, type Absorber } from './absorb';
import { hasFailed, instanceOrder } from './instance-order';
import { assignMembers, occupy, type Assignment } from './primitive';
import { promote } from './promotion';
import { addPromotionScores } from './promotion-scores';

export function* assignClone(scene: Scene, absorber: Absorber, clone: Unit): Assignment {
  const { leaders, followers, cloning } = clone.blueprint;
  clone.stage = 'assigning';
  if (cloning!.promotable) addPromotionScores(scene, clone);
  for (const link of leaders) yield scene.unit(link.leader);
  for (const link of followers) {
    if (isInfluential(scene, link)) absorber.absorb(clone.table, link, WALKS.intoClone);
  }
  // Those that follow the clone go through its instances in this order too.
  clone.children.sort(instanceOrder(scene, absorber, clone));
  yield* new Spread(scene, absorber, clone).placeAll(clone.children);
  if (cloning!.promotable) promote(scene, absorber, clone);
  clone.stage = 'assigned';
}

/** Spreads the instances of one clone over the nodes. */
class Spread {
  private counts: number[];
  private placed = 0;

  constructor(
    private readonly scene: Scene,
    private readonly absorber: Absorber,
    private readonly clone: Unit,
  ) {
    this.counts = scene.hosts.map(() => 0);
  }

  *placeAll(instances: Unit[]): Assignment {
    const { max } = this.clone.blueprint.cloning!;
    const usable = this.scene.hosts.filter(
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
      if (this.placed >= max) instance.ban(this.scene.hosts, because.cloneMax(max));
      yield* this.place(instance, undefined);
      if (instance.host) this.count(instance.host);
    }
  }

  /** Lets an instance stay if its node is among the best that are still to be filled. */
  private *keep(instance: Unit, current: Host, max: number): Assignment {
    const undo = checkpoint(this.scene, instance);
    const counts = [...this.counts];
    for (let reserved = 0; reserved < max - this.placed; reserved++) {
      yield* this.place(instance, current);
      const { host } = instance;
      if (host === current) break;
      undo();
      if (!host) break;
      this.counts[host.index]!++;
    }
    this.counts = counts;
    if (instance.host) this.count(current);
  }

  private place(instance: Unit, preferred: Host | undefined): Assignment {
    const { clone, scene } = this;
    const { nodeMax } = clone.blueprint.cloning!;
    const [full, barred] = [because.cloneNodeMax(nodeMax), because.cloneBarred(clone.blueprint.id)];
    for (const host of scene.hosts) {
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
    return assignMembers(scene, this.absorber, instance, preferred);
  }

  private count(host: Host): void {
    this.counts[host.index]!++;
    this.placed++;
  }
}

/** Returns what takes an instance back to how it is now. */
function checkpoint(scene: Scene, instance: Unit): () => void {
  const saved = [instance, ...instance.children].map((unit) => {
    return { unit, table: unit.table.slice(), nextRole: unit.nextRole, entries: unit.ledger?.length ?? 0 };
  });
  return () => {
    for (const { unit, table, nextRole, entries } of saved) {
      if (unit.assigned) occupy(scene, unit, unit.assigned, -1);
      unit.table.set(table);
      unit.ledger?.splice(entries);
      unit.nextRole = nextRole;
      unit.stage = 'waiting';
      unit.assigned = unit.reported = undefined;
    }
  };
}
