import { INFINITY } from '@berth/model';
import type { Link } from '../config/blueprint';
import * as because from '../reasons';
import type { Host } from '../state/host';
import type { Scene } from '../state/scene';
import type { LedgerEntry, Unit } from '../state/unit';
import { addScores, type Table } from '../table';

/** Links walked in one run, past which wishes are no longer absorbed and the result is not vouched for. */
export const MOST_EFFORT = 20_000_000;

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
}

/** Adds to a table the wishes of the resources that are linked to its owner, directly or not. */
export class Absorber {
  private readonly amounts: Int32Array;
  private readonly sums: Int32Array;
  private readonly siteScores: Int32Array;
  /** The table being added to, and how it stood before. A loop that leads back to its owner finds the latter. */
  private target: Table | undefined;
  private readonly original: Table;

  constructor(private readonly scene: Scene) {
    this.amounts = new Int32Array(scene.hosts.length);
    this.sums = new Int32Array(scene.hosts.length);
    this.original = new Int32Array(scene.hosts.length);
    this.siteScores = new Int32Array(scene.hosts.length);
  }

  /** Depth first, with a stack of its own, since chains can be thousands long. */
  absorb(table: Table, first: Link, walk: Walk, ledger?: LedgerEntry[]): void {
    const { scene } = this;
    this.target = table;
    this.original.set(table);
    // Nothing lifts a ban, so only the other nodes need a look.
    const open = scene.hosts.filter(({ index }) => table[index]! > -INFINITY);
    const path: Visit[] = [];
    let itemized: Table | undefined;
    const enter = (link: Link, end: Walk['from'], factor: number): void => {
      const named = scene.unit(link[end]);
      const source = named.blueprint.kind === 'group' ? named.children[0]! : named;
      if (source.visiting || factor === 0 || ++scene.effort > MOST_EFFORT) return;
      const isViable = this.weigh(table, open, link, source, factor, walk.nonNegative);
      if (!isViable && walk.discards) return;
      if (ledger && ledger.length > MOST_ENTRIES) itemized ??= table.slice();
      if (ledger && !itemized) this.itemize(ledger, open, because.inherited(link, factor));
      for (const { index } of open) table[index] = this.sums[index]!;
      source.visiting = true;
      path.push({ source, factor, next: isViable ? 0 : Infinity });
    };

    if (open.length > 0) enter(first, walk.from, Math.fround(first.score / INFINITY));
    while (path.length > 0) {
      const visit = path[path.length - 1]!;
      const links = visit.source.blueprint[walk.along];
      if (visit.next >= links.length) {
        visit.source.visiting = false;
        path.pop();
        if (walk.nonNegative) for (const { index } of open) if (table[index] === FROZEN) table[index] = 1;
        continue;
      }
      const link = links[visit.next++]!;
      const factor = Math.fround(Math.fround(visit.factor * link.score) / INFINITY);
      if (walk.along === 'leaders') enter(link, 'leader', factor);
      else if (isInfluential(scene, link)) enter(link, 'follower', factor);
    }
    for (const host of itemized ? open : []) {
      const [before, after] = [itemized![host.index]!, table[host.index]!];
      const value = Math.abs(after) === INFINITY ? after : after - before;
      if (after !== before) ledger!.push({ host, value, why: because.furtherDependents });
    }
  }

  /** Works out `amounts` and `sums` for the open nodes, and whether one of them would still be usable. */
  private weigh(
    table: Table,
    open: Host[],
    link: Link,
    source: Unit,
    factor: number,
    nonNegative: boolean,
  ): boolean {
    const { amounts, sums } = this;
    const wishes = this.wishesOf(source, link);
    const bySite = link.attribute !== undefined;
    let isViable = false;
    for (const { index, available } of open) {
      const score = table[index]!;
      const wish = available || bySite ? Math.max(wishes[index]!, -INFINITY) : -INFINITY;
      const isSkipped =
        wish === 0 || score === FROZEN || (factor < 0 && wish < 0 && !this.pushesOff(link, wish));
      const amount = isSkipped ? 0 : scale(wish, factor);
      const sum = isSkipped ? score : addScores(score, amount);
      amounts[index] = amount;
      sums[index] = nonNegative && sum < 0 && score >= 0 ? (score > 0 ? FROZEN : 0) : sum;
      isViable ||= available && sums[index] >= 0;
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

  private itemize(ledger: LedgerEntry[], open: Host[], why: LedgerEntry['why']): void {
    for (const host of open) {
      const value = this.amounts[host.index]!;
      if (value !== 0) ledger.push({ host, value, why });
    }
  }
}

/** In 32-bit floats, rounding half away from zero, and never to nothing. */
function scale(wish: number, factor: number): number {
  const product = Math.fround(factor * wish);
  return Math.trunc(product + (product < 0 ? -0.5 : 0.5)) || Math.sign(factor);
}
