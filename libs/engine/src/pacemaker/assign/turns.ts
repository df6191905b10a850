import { INFINITY } from '@berth/model';
import { scoringPrimary } from '../config/colocations';
import { addScores, type ScoreTable } from '../score-table';
import type { ClusterState } from '../state/cluster-state';
import type { Resource } from '../state/resource';
import { WALKS, type ScoreMerger } from './merge-scores';

const NO_SCORES = new Int32Array();
const NO_NODES: number[] = [];

/** What decides when a top-level resource is assigned. It serves later runs too, which may have fewer nodes. */
export class Turn {
  /** The index of the resource. */
  readonly root: number;
  readonly priority: number;
  /** Its merged score on its current node. */
  here = -INFINITY;
  /** Its merged scores on each node: while that is available, and while it is not. */
  scores: ScoreTable = NO_SCORES;
  scoresIfUnavailable: ScoreTable = NO_SCORES;
  /** The score of most nodes, and the indexes of the others. */
  usual = 0;
  unusual = NO_NODES;

  constructor({ spec, priority }: Resource) {
    this.root = spec.index;
    this.priority = priority;
  }
}

/** The turns of the resources that a run visits. Only a capacity strategy looks at their scores. */
export function turnsOf(state: ClusterState, merger: ScoreMerger): Turn[] {
  if (state.properties.strategy === 'default') return state.roots.map((root) => new Turn(root));
  const merged = new MergedScores(state, merger);
  return state.roots.map((root) => merged.turnOf(root));
}

/** Each resource's scores with those of its primaries merged in, before anything is assigned. */
class MergedScores {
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
    const turn = new Turn(root);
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
