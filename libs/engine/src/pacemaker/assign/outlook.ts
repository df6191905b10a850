import { INFINITY } from '@berth/model';
import { wishingLeader } from '../config/chains';
import type { Scene } from '../state/scene';
import type { Unit } from '../state/unit';
import { addScores, tableMaker, type Table } from '../table';
import { WALKS, type Absorber } from './absorb';

/** Each resource's scores with the wishes of its leaders, before anything is assigned. */
export class Outlooks {
  private readonly newTable: () => Table;
  /** The outlooks that are sums of their leaders' outlooks. */
  private readonly sums = new Map<Unit, Table>();

  constructor(
    private readonly scene: Scene,
    private readonly absorber: Absorber,
  ) {
    this.newTable = tableMaker(scene.hosts.length);
    for (const blueprint of scene.config.chained) this.sumUp(scene.unit(blueprint));
  }

  of(root: Unit): Table {
    const unit = root.blueprint.kind === 'group' ? root.children.at(-1)! : root;
    const { leaders } = unit.blueprint;
    if (leaders.length === 0 || !this.scene.isViable(unit.table)) return unit.table;
    return this.sums.get(unit) ?? this.walk(unit);
  }

  private walk(unit: Unit): Table {
    const table = this.newTable();
    table.set(unit.table);
    unit.visiting = true;
    for (const link of unit.blueprint.leaders) this.absorber.absorb(table, link, WALKS.outlook);
    unit.visiting = false;
    return table;
  }

  /**
   * A walk from each member of a chain takes quadratic time. While scores only rise or are bans, and a node
   * is left, the order of adding does not matter, so a follower can build on its leader's sum.
   */
  private sumUp(unit: Unit): void {
    const { scene } = this;
    if (!onlyRaisesOrBans(unit.table)) return;
    const sum = this.newTable();
    sum.set(unit.table);
    for (const link of unit.blueprint.leaders) {
      const leader = scene.unit(wishingLeader(link));
      const wishes = leader.blueprint.leaders.length > 0 ? this.sums.get(leader) : leader.table;
      if (!wishes || !onlyRaisesOrBans(wishes)) return;
      for (let i = 0; i < sum.length; i++)
        sum[i] = scene.hosts[i]!.available ? addScores(sum[i]!, wishes[i]!) : -INFINITY;
    }
    if (scene.isViable(sum)) this.sums.set(unit, sum);
  }
}

function onlyRaisesOrBans(table: Table): boolean {
  for (let i = 0; i < table.length; i++) if (table[i]! < 0 && table[i]! > -INFINITY) return false;
  return true;
}
