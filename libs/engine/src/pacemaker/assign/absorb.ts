import { INFINITY } from '@berth/model';
import type { Link } from '../config/blueprint';
import * as because from '../reasons';
import type { Scene } from '../state/scene';
import type { LedgerEntry, Unit } from '../state/unit';
import { addScores, type Table } from '../table';

/** Walking a link costs about as much as weighing this many scores. */
const EFFORT_PER_LINK = 8;

/** A ledger itemizes this many scores. What a longer walk adds after them is summed up. */
const MOST_ENTRIES = 2000;

/** An entry that is held just above 0 while the walk goes deeper. */
const FROZEN = -3 * INFINITY;

export interface Walk {
  /** Which end of the first link has the wishes. */
  from: 'follower' | 'leader';
  /** Which links lead on from there. */
  along: 'followers' | 'leaders';
  /** Wishes that would leave no node are discarded. */
  discards: boolean;
  nonNegative: boolean;
}

export const WALKS = {
  intoPrimitive: { from: 'follower', along: 'followers', discards: true, nonNegative: false },
  intoClone: { from: 'follower', along: 'followers', discards: true, nonNegative: true },
  outlook: { from: 'leader', along: 'leaders', discards: false, nonNegative: false },
  pullOfLeader: { from: 'leader', along: 'followers', discards: false, nonNegative: false },
  pullOfFollower: { from: 'follower', along: 'followers', discards: false, nonNegative: true },
} satisfies Record<string, Walk>;

export function isInfluential(scene: Scene, link: Link): boolean {
  return link.influence || !scene.unit(link.leader).isActive;
}

interface Visit {
  source: Unit;
  factor: number;
  next: number;
  isDeadEnd: boolean;
}

/** Adds to a table the wishes of the resources that are linked to its owner, directly or not. */
export class Absorber {
  // The state of the walk under way. A run makes thousands of walks, so they share these buffers.
  private walk: Walk = WALKS.intoPrimitive;
  private readonly path: Visit[] = [];
  /** The table being added to, and how it stood before. A loop that leads back to its owner finds the latter. */
  private target: Table;
  private readonly original: Table;
  /** The indexes of the nodes that are not banned. Nothing lifts a ban, so only those need a look. */
  private readonly open: Int32Array;
  private openCount = 0;
  private readonly amounts: Int32Array;
  private readonly sums: Int32Array;
  private readonly siteScores: Int32Array;
  private ledger: LedgerEntry[] | undefined;
  /** The table as it stood when the ledger was full. */
  private itemized: Table | undefined;

  constructor(private readonly scene: Scene) {
    const buffer = (): Int32Array => new Int32Array(scene.hosts.length);
    this.target = this.original = buffer();
    this.open = buffer();
    this.amounts = buffer();
    this.sums = buffer();
    this.siteScores = buffer();
  }

  /** Depth first, with a stack of its own, since chains can be thousands long. */
  absorb(table: Table, first: Link, walk: Walk, ledger?: LedgerEntry[]): void {
    const { scene, path } = this;
    this.begin(table, walk, ledger);
    if (this.openCount > 0) this.enter(first, walk.from, Math.fround(first.score / INFINITY));
    while (path.length > 0) {
      const visit = path[path.length - 1]!;
      const { leaders, followers } = visit.source.blueprint;
      const links = walk.along === 'leaders' ? leaders : followers;
      if (visit.isDeadEnd || visit.next === links.length) {
        this.leave();
        continue;
      }
      const link = links[visit.next++]!;
      const factor = Math.fround(Math.fround(visit.factor * link.score) / INFINITY);
      if (walk.along === 'leaders') this.enter(link, 'leader', factor);
      else if (isInfluential(scene, link)) this.enter(link, 'follower', factor);
    }
    if (ledger && this.itemized) this.sumUpTheRest(ledger, this.itemized);
  }

  private begin(table: Table, walk: Walk, ledger: LedgerEntry[] | undefined): void {
    this.target = table;
    this.walk = walk;
    this.ledger = ledger;
    this.itemized = undefined;
    let count = 0;
    for (let index = 0; index < table.length; index++) {
      this.original[index] = table[index]!;
      if (table[index]! > -INFINITY) this.open[count++] = index;
    }
    this.openCount = count;
  }

  private enter(link: Link, end: Walk['from'], factor: number): void {
    const { scene, target, open, sums, ledger } = this;
    const named = scene.unit(end === 'leader' ? link.leader : link.follower);
    const source = named.blueprint.kind === 'group' ? named.children[0]! : named;
    if (source.visiting || factor === 0 || scene.isExhausted) return;
    scene.effort += EFFORT_PER_LINK + this.openCount;
    const isViable = this.weigh(link, source, factor);
    if (!isViable && this.walk.discards) return;
    if (ledger && ledger.length > MOST_ENTRIES) this.itemized ??= target.slice();
    if (ledger && !this.itemized) this.itemize(ledger, because.inherited(link, factor));
    for (let i = 0; i < this.openCount; i++) target[open[i]!] = sums[i]!;
    source.visiting = true;
    this.path.push({ source, factor, next: 0, isDeadEnd: !isViable });
  }

  private leave(): void {
    const { target, open } = this;
    this.path.pop()!.source.visiting = false;
    for (let i = 0; this.walk.nonNegative && i < this.openCount; i++) {
      if (target[open[i]!] === FROZEN) target[open[i]!] = 1;
    }
  }

  /** Works out `amounts` and `sums` for the open nodes, and whether one of them would still be usable. */
  private weigh(link: Link, source: Unit, factor: number): boolean {
    const { target, open, amounts, sums } = this;
    const { hosts } = this.scene;
    const wishes = this.wishesOf(source, link);
    const bySite = link.attribute !== undefined;
    let isViable = false;
    for (let i = 0; i < this.openCount; i++) {
      const index = open[i]!;
      const { available } = hosts[index]!;
      const score = target[index]!;
      const wish = available || bySite ? Math.max(wishes[index]!, -INFINITY) : -INFINITY;
      const isSkipped =
        wish === 0 || score === FROZEN || (factor < 0 && wish < 0 && !this.pushesOff(link, wish));
      const amount = isSkipped ? 0 : scale(wish, factor);
      let sum = isSkipped ? score : addScores(score, amount);
      if (sum < 0 && score >= 0 && this.walk.nonNegative) sum = score > 0 ? FROZEN : 0;
      amounts[i] = amount;
      sums[i] = sum;
      if (available && sum >= 0) isViable = true;
    }
    return isViable;
  }

  /** The source's scores. With a node attribute, each node gets the best of the nodes that match it. */
  private wishesOf(source: Unit, link: Link): Table {
    const { parent, blueprint } = source;
    const isNamedMember =
      blueprint === link.follower && link.rule !== undefined && parent?.children[0] !== source;
    const located = isNamedMember && parent?.blueprint.kind === 'group' ? parent.located : undefined;
    const own = this.tableOf(source);
    const table = located ? own.map((score, i) => addScores(score, located[i]!)) : own;
    if (link.attribute === undefined) return table;

    const sites = this.scene.sitesBy(link.attribute);
    const best = this.siteScores.fill(-INFINITY);
    for (const { index, available } of this.scene.hosts) {
      if (available) best[sites[index]!] = Math.max(best[sites[index]!]!, table[index]!);
    }
    // A site is numbered by its first node, so going backwards overwrites nothing that is still needed.
    for (let index = best.length - 1; index >= 0; index--) best[index] = best[sites[index]!]!;
    return best;
  }

  /** Whether a leader should make way on the only node that a follower, which avoids it, can use. */
  private pushesOff(link: Link, wish: number): boolean {
    if (link.leader.traits.stickiness >= -wish || !isInfluential(this.scene, link)) return false;
    const table = this.tableOf(this.scene.unit(link.follower));
    let usable = 0;
    for (let i = 0; i < table.length && usable < 2; i++) if (table[i]! >= 0) usable++;
    return usable === 1;
  }

  private tableOf({ table }: Unit): Table {
    return table === this.target ? this.original : table;
  }

  private itemize(ledger: LedgerEntry[], why: LedgerEntry['why']): void {
    for (let i = 0; i < this.openCount; i++) {
      const value = this.amounts[i]!;
      if (value !== 0) ledger.push({ host: this.scene.hosts[this.open[i]!]!, value, why });
    }
  }

  private sumUpTheRest(ledger: LedgerEntry[], itemized: Table): void {
    for (const host of this.scene.hosts) {
      const [before, after] = [itemized[host.index]!, this.target[host.index]!];
      const value = Math.abs(after) === INFINITY ? after : after - before;
      if (after !== before) ledger.push({ host, value, why: because.furtherDependents });
    }
  }
}

/** In 32-bit floats, rounding half away from zero, and never to nothing. */
function scale(wish: number, factor: number): number {
  const product = Math.fround(factor * wish);
  return Math.trunc(product + (product < 0 ? -0.5 : 0.5)) || Math.sign(factor);
}
