import { INFINITY } from '@berth/model';
import { scoringPrimary } from '../config/colocations';
import type { ResourceSpec } from '../config/spec';
import { addScores, type ScoreTable } from '../score-table';
import type { Booking, ClusterState } from '../state/cluster-state';
import type { Resource } from '../state/resource';
import { rankHosts } from './choice';
import { WALKS, type ScoreMerger } from './merge-scores';

const NO_SCORES = new Int32Array();
const NOTHING: never[] = [];

/** A top-level resource's place in the order of assignment. It serves later runs too, with fewer nodes. */
export class Turn {
  /** Both are indexes: of the resource, and of its component. */
  readonly root: number;
  readonly component: number;
  readonly priority: number;
  /** Its merged score on its current node. */
  here = -INFINITY;
  /** Its merged scores on each node: while that is available, and while it is not. */
  scores: ScoreTable = NO_SCORES;
  scoresIfUnavailable: ScoreTable = NO_SCORES;
  /** The score of most nodes, and the indexes of the others. */
  usual = 0;
  unusual: number[] = NOTHING;
  /** How many turns its component has had before it. */
  ordinal = 0;
  /** What was assigned in it: the resource's primaries, and then the resource. */
  bookings: Booking[] = NOTHING;

  constructor({ index, component, options }: ResourceSpec) {
    this.root = index;
    this.component = component.index;
    this.priority = options.priority;
  }
}

/** By priority. Under a capacity strategy, a tie goes to the better merged scores. Then by document order. */
export function inAssignmentOrder(state: ClusterState, merger: ScoreMerger, settled: Turn[]): Turn[] {
  if (state.properties.strategy === 'default') {
    return settled
      .concat(state.roots.map(({ spec }) => new Turn(spec)))
      .sort((a, b) => b.priority - a.priority || a.root - b.root);
  }
  const merged = new MergedScores(state, merger);
  const byNode = compareByNode(state);
  return settled
    .concat(state.roots.map((root) => merged.turnOf(root)))
    .sort((a, b) => b.priority - a.priority || b.here - a.here || byNode(a, b) || a.root - b.root);
}

/** The better score on the best node where they differ comes first. */
function compareByNode(state: ClusterState): (a: Turn, b: Turn) => number {
  const ranked = rankHosts(state, (host) => host.baseScore);
  const available = ranked.filter((host) => host.available).map(({ index }) => index);
  const unavailable = ranked.filter((host) => !host.available).map(({ index }) => index);
  const ranks = new Int32Array(ranked.length);
  ranked.forEach(({ index }, rank) => (ranks[index] = rank));
  const availableRanks = ranks.slice();
  for (const index of unavailable) availableRanks[index] = ranked.length;

  let first = 0;
  let order = 0;
  const consider = (nodes: number[], rankOf: Int32Array, a: ScoreTable, b: ScoreTable): void => {
    for (let i = 0; i < nodes.length; i++) {
      const index = nodes[i]!;
      if (rankOf[index]! >= first || a[index] === b[index]) continue;
      first = rankOf[index]!;
      order = b[index]! - a[index]!;
    }
  };
  return (a, b) => {
    first = ranked.length;
    order = 0;
    if (a.usual === b.usual) {
      consider(a.unusual, availableRanks, a.scores, b.scores);
      consider(b.unusual, availableRanks, a.scores, b.scores);
    } else consider(available, ranks, a.scores, b.scores);
    consider(unavailable, ranks, a.scoresIfUnavailable, b.scoresIfUnavailable);
    return order;
  };
}

/** Each resource's scores with those of its primaries merged in, before anything is assigned. */
export class MergedScores {
  /** The merged scores that are sums of their primaries' merged scores. */
  private readonly sums = new Map<Resource, ScoreTable>();
  private readonly allBanned: ScoreTable;

  constructor(
    private readonly state: ClusterState,
    private readonly merger: ScoreMerger,
  ) {
    this.allBanned = state.newTable().fill(-INFINITY);
    for (const spec of state.config.chained) if (state.includes(spec)) this.sumUp(state.resource(spec));
  }

  turnOf(root: Resource): Turn {
    const turn = new Turn(root.spec);
    const resource = root.spec.kind === 'group' ? root.children.at(-1)! : root;
    const sum = this.sums.get(resource);
    const scores = (turn.scores = sum ?? this.copyOf(resource.table));
    if (sum) turn.scoresIfUnavailable = this.allBanned;
    else if (resource.spec.toPrimaries.length > 0 && resource.basis.hasCandidates(scores))
      turn.scoresIfUnavailable = this.walk(resource, scores);
    else turn.scoresIfUnavailable = scores;

    if (root.current) turn.here = scores[root.current.index]!;
    turn.usual = (scores[0] === scores[1] ? scores[0] : scores.at(-1)) ?? 0;
    turn.unusual = [];
    for (let i = 0; i < scores.length; i++) if (scores[i] !== turn.usual) turn.unusual.push(i);
    return turn;
  }

  /** A node that is not in the table counts as banned. */
  private copyOf(table: ScoreTable): ScoreTable {
    const copy = this.state.newTable();
    for (let i = 0; i < table.length; i++) copy[i] = Math.max(table[i]!, -INFINITY);
    return copy;
  }

  /** Merges into `scores`, and returns what they would be on nodes that were unavailable. */
  private walk(resource: Resource, scores: ScoreTable): ScoreTable {
    const ifUnavailable = this.copyOf(scores);
    resource.visiting = true;
    for (const colocation of resource.spec.toPrimaries)
      this.merger.merge(scores, colocation, WALKS.assignmentOrder, undefined, ifUnavailable);
    resource.visiting = false;
    for (const { available, index } of this.state.hosts)
      if (!available) ifUnavailable[index] = scores[index]!;
    return ifUnavailable;
  }

  /**
   * A walk from each member of a chain takes quadratic time. While scores only rise or are bans, and a node
   * is left, the order of adding does not matter, so a dependent can build on its primary's sum.
   */
  private sumUp(resource: Resource): void {
    const { state } = this;
    if (!onlyRaisesOrBans(resource.table)) return;
    const sum = this.copyOf(resource.table);
    for (const colocation of resource.spec.toPrimaries) {
      const primary = state.resource(scoringPrimary(colocation));
      const inherited = primary.spec.toPrimaries.length > 0 ? this.sums.get(primary) : primary.table;
      if (!inherited || !onlyRaisesOrBans(inherited)) return;
      for (let i = 0; i < sum.length; i++)
        sum[i] = state.hosts[i]!.available ? addScores(sum[i]!, inherited[i]!) : -INFINITY;
    }
    if (resource.basis.hasCandidates(sum)) this.sums.set(resource, sum);
  }
}

function onlyRaisesOrBans(table: ScoreTable): boolean {
  for (let i = 0; i < table.length; i++) if (table[i]! < 0 && table[i]! > -INFINITY) return false;
  return true;
}
