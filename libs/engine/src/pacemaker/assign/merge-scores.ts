import { INFINITY } from '@berth/model';
import type { Colocation } from '../config/spec';
import * as because from '../reasons';
import { addScores, type ScoreTable } from '../score-table';
import type { DecisionBasis } from '../state/basis';
import type { ClusterState } from '../state/cluster-state';
import type { Resource, ScoreEntry } from '../state/resource';

/** Walking a colocation costs about as much as weighing this many scores. */
const EFFORT_PER_COLOCATION = 8;

/** A score log itemizes this many scores. What a longer walk adds after them is summed up. */
const MOST_ENTRIES = 2000;

/** An entry that is held just above 0 while the walk goes deeper. */
const FROZEN = -3 * INFINITY;

export interface Walk {
  /** Which end of the first colocation has the scores. */
  from: 'dependent' | 'primary';
  /** Which colocations lead on from there. */
  along: 'toDependents' | 'toPrimaries';
  /** Scores that would leave no node are discarded. */
  discards: boolean;
  nonNegative: boolean;
}

export const WALKS = {
  intoPrimitive: { from: 'dependent', along: 'toDependents', discards: true, nonNegative: false },
  intoClone: { from: 'dependent', along: 'toDependents', discards: true, nonNegative: true },
  assignmentOrder: { from: 'primary', along: 'toPrimaries', discards: false, nonNegative: false },
  primaryOnNode: { from: 'primary', along: 'toDependents', discards: false, nonNegative: false },
  dependentOnNode: { from: 'dependent', along: 'toDependents', discards: false, nonNegative: true },
} satisfies Record<string, Walk>;

export function isInfluential(state: ClusterState, colocation: Colocation): boolean {
  return colocation.influence || !state.resource(colocation.primary).isActive;
}

interface Visit {
  source: Resource;
  factor: number;
  /** Those that lead on from it. */
  colocations: Colocation[];
  next: number;
}

/** Adds to a table the scores of the resources that are colocated with its owner, directly or not. */
export class ScoreMerger {
  // The state of the walk under way. A run makes thousands of walks, so they share these buffers.
  private walk: Walk = WALKS.intoPrimitive;
  private readonly path: Visit[] = [];
  /** The table being added to, and how it stood before. A loop that leads back to its owner finds the latter. */
  private target: ScoreTable;
  private readonly original: ScoreTable;
  /** The indexes of the nodes that are not banned. Nothing lifts a ban, so only those need a look. */
  private readonly open: Int32Array;
  private openCount = 0;
  /** What the present colocation adds to each node, and what that comes to. */
  private readonly amounts: Int32Array;
  private readonly sums: Int32Array;
  private readonly siteScores: Int32Array;
  private ifUnavailable: ScoreTable | undefined;
  private scoreLog: ScoreEntry[] | undefined;
  /** The table as it stood when the score log was full. */
  private itemized: ScoreTable | undefined;

  constructor(private readonly state: ClusterState) {
    this.target = this.original = state.newTable();
    this.open = state.newTable();
    this.amounts = state.newTable();
    this.sums = state.newTable();
    this.siteScores = state.newTable();
  }

  /**
   * Depth first, with a stack of its own, since chains can be thousands long. `ifUnavailable` gets what each
   * node would get if it were unavailable.
   */
  merge(
    table: ScoreTable,
    first: Colocation,
    walk: Walk,
    scoreLog?: ScoreEntry[],
    ifUnavailable?: ScoreTable,
  ): void {
    const { state, path } = this;
    this.begin(table, walk, scoreLog);
    this.ifUnavailable = ifUnavailable;
    if (this.openCount > 0) this.enter(first, walk.from, Math.fround(first.score / INFINITY));
    else if (ifUnavailable) state.resource(first.primary).basis.isRepeatable = false;
    while (path.length > 0) {
      const visit = path[path.length - 1]!;
      const { colocations } = visit;
      if (visit.next === colocations.length) {
        this.leave();
        continue;
      }
      const colocation = colocations[visit.next++]!;
      const carried = state.properties.release.mergesBySign ? Math.sign(visit.factor) : visit.factor;
      const factor = Math.fround(Math.fround(carried * colocation.score) / INFINITY);
      if (walk.along === 'toPrimaries') this.enter(colocation, 'primary', factor);
      else if (isInfluential(state, colocation)) this.enter(colocation, 'dependent', factor);
    }
    if (scoreLog && this.itemized) this.sumUpTheRest(scoreLog, this.itemized);
  }

  private begin(table: ScoreTable, walk: Walk, scoreLog: ScoreEntry[] | undefined): void {
    this.target = table;
    this.walk = walk;
    this.scoreLog = scoreLog;
    this.itemized = undefined;
    let count = 0;
    for (let index = 0; index < table.length; index++) {
      this.original[index] = this.sums[index] = table[index]!;
      if (table[index]! > -INFINITY) this.open[count++] = index;
    }
    this.openCount = count;
  }

  private enter(colocation: Colocation, end: Walk['from'], factor: number): void {
    const { state, target, open, sums, scoreLog } = this;
    const named = state.resource(end === 'primary' ? colocation.primary : colocation.dependent);
    const source = named.spec.kind === 'group' ? named.children[0]! : named;
    if (factor === 0 || state.isExhausted) return;
    if (
      state.properties.release.hasPlainColocationLists &&
      named !== source &&
      this.walk.along === 'toDependents'
    ) {
      if (named.visiting) return;
      // These releases go through the last member's dependents once more, after the members.
      this.visit(named, factor, this.leadingOnFrom(named.children.at(-1)!));
    }
    if (source.visiting) return;
    state.effort += EFFORT_PER_COLOCATION + this.openCount;
    if (source.stage === 'assigned') source.basis.isRepeatable = false;
    const onUnavailable = this.amountOf(colocation, -INFINITY, factor);
    this.weigh(colocation, source, factor, onUnavailable);
    const isViable = source.basis.hasCandidates(sums);
    if (!isViable && this.walk.discards) return;
    if (scoreLog && scoreLog.length > MOST_ENTRIES) this.itemized ??= target.slice();
    if (scoreLog && !this.itemized) this.itemize(scoreLog, because.inherited(colocation, factor));
    for (let i = 0; i < this.openCount; i++) target[open[i]!] = sums[open[i]!]!;
    const { ifUnavailable } = this;
    for (let i = 0; ifUnavailable && onUnavailable !== 0 && i < ifUnavailable.length; i++)
      ifUnavailable[i] = addScores(ifUnavailable[i]!, onUnavailable);
    this.visit(source, factor, isViable ? this.leadingOnFrom(source) : []);
  }

  private visit(source: Resource, factor: number, colocations: Colocation[]): void {
    source.visiting = true;
    this.path.push({ source, factor, colocations, next: 0 });
  }

  private leadingOnFrom({ spec, parent }: Resource): Colocation[] {
    if (this.walk.along === 'toPrimaries') return spec.toPrimaries;
    // Up to 2.1.5, a group hands its dependents to its last member only when its own assignment begins.
    const isTooEarly = parent?.stage === 'waiting' && this.state.properties.release.hasPlainColocationLists;
    return isTooEarly ? spec.ownToDependents : spec.toDependents;
  }

  private leave(): void {
    const { target, open } = this;
    this.path.pop()!.source.visiting = false;
    for (let i = 0; this.walk.nonNegative && i < this.openCount; i++) {
      if (target[open[i]!] === FROZEN) target[open[i]!] = 1;
    }
  }

  /** Works out `amounts` and `sums` for the open nodes. */
  private weigh(colocation: Colocation, source: Resource, factor: number, onUnavailable: number): void {
    const { target, open, amounts, sums } = this;
    const { hosts } = this.state;
    const scores = this.scoresOf(source, colocation);
    const bySite = colocation.attribute !== undefined;
    for (let i = 0; i < this.openCount; i++) {
      const index = open[i]!;
      const score = target[index]!;
      const amount =
        score === FROZEN
          ? 0
          : bySite || hosts[index]!.available
            ? this.amountOf(colocation, Math.max(scores[index]!, -INFINITY), factor, source.basis)
            : onUnavailable;
      let sum = amount === 0 ? score : addScores(score, amount);
      if (sum < 0 && score >= 0 && this.walk.nonNegative) sum = score > 0 ? FROZEN : 0;
      amounts[index] = amount;
      sums[index] = sum;
    }
  }

  /** What one score of the source adds. With a `basis`, it is a score on which a decision may rest. */
  private amountOf(colocation: Colocation, score: number, factor: number, basis?: DecisionBasis): number {
    if (score === 0 || (factor < 0 && score < 0 && !this.pushesOff(colocation, score, basis))) return 0;
    return scale(score, factor);
  }

  /** The source's scores. With a node attribute, each node gets the best of the nodes that match it. */
  private scoresOf(source: Resource, colocation: Colocation): ScoreTable {
    const { parent, spec } = source;
    const isNamedMember =
      spec === colocation.dependent && colocation.rule !== undefined && parent?.children[0] !== source;
    const located = isNamedMember && parent?.spec.kind === 'group' ? parent.located : undefined;
    const own = this.tableOf(source);
    const table = located ? own.map((score, i) => addScores(score, located[i]!)) : own;
    if (colocation.attribute === undefined) return table;

    const sites = this.state.sitesBy(colocation.attribute);
    const best = this.siteScores.fill(-INFINITY);
    for (const { index, available } of this.state.hosts) {
      if (available) best[sites[index]!] = Math.max(best[sites[index]!]!, table[index]!);
    }
    // A site is numbered by its first node, so going backwards overwrites nothing that is still needed.
    for (let index = best.length - 1; index >= 0; index--) best[index] = best[sites[index]!]!;
    return best;
  }

  /** Whether a primary should make way on the only node that a dependent, which avoids it, can use. */
  private pushesOff(colocation: Colocation, score: number, basis: DecisionBasis | undefined): boolean {
    if (this.state.properties.release.mergesBySign) return false;
    if (colocation.primary.options.stickiness >= -score || !isInfluential(this.state, colocation))
      return false;
    const table = this.tableOf(this.state.resource(colocation.dependent));
    if (basis?.hasCandidates(table, 2)) return false;
    // Pacemaker counts unavailable nodes here too.
    if (basis) basis.isRepeatable = false;
    let usable = 0;
    for (let i = 0; i < table.length && usable < 2; i++) if (table[i]! >= 0) usable++;
    return usable === 1;
  }

  private tableOf({ table }: Resource): ScoreTable {
    return table === this.target ? this.original : table;
  }

  private itemize(scoreLog: ScoreEntry[], why: ScoreEntry['why']): void {
    for (let i = 0; i < this.openCount; i++) {
      const value = this.amounts[this.open[i]!]!;
      if (value !== 0) scoreLog.push({ host: this.state.hosts[this.open[i]!]!, value, why });
    }
  }

  private sumUpTheRest(scoreLog: ScoreEntry[], itemized: ScoreTable): void {
    for (const host of this.state.hosts) {
      const [before, after] = [itemized[host.index]!, this.target[host.index]!];
      const value = Math.abs(after) === INFINITY ? after : after - before;
      if (after !== before) scoreLog.push({ host, value, why: because.furtherDependents });
    }
  }
}

/** In 32-bit floats, rounding half away from zero, and never to nothing. */
function scale(score: number, factor: number): number {
  const product = Math.fround(factor * score);
  return Math.trunc(product + (product < 0 ? -0.5 : 0.5)) || Math.sign(factor);
}
