import { INFINITY } from '@berth/model';
import { scoringPrimary } from '../config/colocations';
import { addScores, tableMaker, type ScoreTable } from '../score-table';
import type { ClusterState } from '../state/cluster-state';
import type { Resource } from '../state/resource';
import { rankHosts } from './choice';
import { WALKS, type ScoreMerger } from './merge-scores';

interface SortKey {
  resource: Resource;
  priority: number;
  scores: ScoreTable;
  /** Its score on its current node. */
  here: number;
  /** Outside these ranks of nodes, its scores are 0. */
  from: number;
  to: number;
  /** Its score at `from`, which settles most comparisons. */
  first: number;
}

/** The top-level resources by priority. Under a capacity strategy, a tie goes to the better merged scores. */
export function inAssignmentOrder(state: ClusterState, merger: ScoreMerger): Resource[] {
  if (state.properties.strategy === 'default') return state.roots.toSorted((a, b) => b.priority - a.priority);
  const ranked = rankHosts(state, (host) => host.baseScore).map(({ index }) => index);
  const merged = new MergedScores(state, merger);
  return state.roots
    .map((resource) => sortKeyOf(resource, merged.of(resource), ranked))
    .sort((a, b) => b.priority - a.priority || b.here - a.here || compareByNode(a, b, ranked))
    .map(({ resource }) => resource);
}

function sortKeyOf(resource: Resource, scores: ScoreTable, ranked: number[]): SortKey {
  const { current, priority } = resource;
  let from = 0;
  let to = ranked.length;
  while (from < to && scores[ranked[from]!] === 0) from++;
  while (from < to && scores[ranked[to - 1]!] === 0) to--;
  const here = current ? Math.max(scores[current.index]!, -INFINITY) : -INFINITY;
  const first = from < to ? Math.max(scores[ranked[from]!]!, -INFINITY) : 0;
  return { resource, priority, scores, here, from, to, first };
}

function compareByNode(a: SortKey, b: SortKey, ranked: number[]): number {
  if (a.from !== b.from) return a.from < b.from ? -a.first : b.first;
  if (a.first !== b.first) return b.first - a.first;
  const end = Math.max(a.to, b.to);
  for (let rank = a.from + 1; rank < end; rank++) {
    const index = ranked[rank]!;
    const order = Math.max(b.scores[index]!, -INFINITY) - Math.max(a.scores[index]!, -INFINITY);
    if (order !== 0) return order;
  }
  return 0;
}

/** Each resource's scores with the scores of its primaries, before anything is assigned. */
export class MergedScores {
  private readonly newTable: () => ScoreTable;
  /** The merged scores that are sums of their primaries' merged scores. */
  private readonly sums = new Map<Resource, ScoreTable>();

  constructor(
    private readonly state: ClusterState,
    private readonly merger: ScoreMerger,
  ) {
    this.newTable = tableMaker(state.hosts.length);
    for (const spec of state.config.chained) this.sumUp(state.resource(spec));
  }

  of(root: Resource): ScoreTable {
    const resource = root.spec.kind === 'group' ? root.children.at(-1)! : root;
    const { toPrimaries } = resource.spec;
    if (toPrimaries.length === 0 || !this.state.isViable(resource.table)) return resource.table;
    return this.sums.get(resource) ?? this.walk(resource);
  }

  private walk(resource: Resource): ScoreTable {
    const table = this.newTable();
    table.set(resource.table);
    resource.visiting = true;
    for (const colocation of resource.spec.toPrimaries)
      this.merger.merge(table, colocation, WALKS.assignmentOrder);
    resource.visiting = false;
    return table;
  }

  /**
   * A walk from each member of a chain takes quadratic time. While scores only rise or are bans, and a node
   * is left, the order of adding does not matter, so a dependent can build on its primary's sum.
   */
  private sumUp(resource: Resource): void {
    const { state } = this;
    if (!onlyRaisesOrBans(resource.table)) return;
    const sum = this.newTable();
    sum.set(resource.table);
    for (const colocation of resource.spec.toPrimaries) {
      const primary = state.resource(scoringPrimary(colocation));
      const inherited = primary.spec.toPrimaries.length > 0 ? this.sums.get(primary) : primary.table;
      if (!inherited || !onlyRaisesOrBans(inherited)) return;
      for (let i = 0; i < sum.length; i++)
        sum[i] = state.hosts[i]!.available ? addScores(sum[i]!, inherited[i]!) : -INFINITY;
    }
    if (state.isViable(sum)) this.sums.set(resource, sum);
  }
}

function onlyRaisesOrBans(table: ScoreTable): boolean {
  for (let i = 0; i < table.length; i++) if (table[i]! < 0 && table[i]! > -INFINITY) return false;
  return true;
}
