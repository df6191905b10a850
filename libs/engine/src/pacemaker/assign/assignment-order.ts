import { once } from 'es-toolkit';
import type { ScoreTable } from '../score-table';
import type { ClusterState } from '../state/cluster-state';
import type { Host } from '../state/host';
import { rankHosts } from './choice';
import type { Turn } from './turns';

type Compare = (a: Turn, b: Turn) => number;

/** The top-level resources by priority, then by their merged scores, then in document order. */
export class AssignmentOrder {
  /** The indexes of the resources. */
  readonly roots: Int32Array;
  private readonly turns: Turn[];
  /** The nodes, best first. Empty where scores have no say. */
  private readonly ranked: Host[];

  /** `fresh` are the turns of what the run visits. The others keep their order from `earlier`, where they can. */
  constructor(state: ClusterState, fresh: Turn[], earlier: AssignmentOrder | undefined) {
    const { properties, config } = state;
    this.ranked = properties.strategy === 'default' ? [] : rankHosts(state, (host) => host.baseScore);
    const turns = (this.turns = earlier?.turns.slice() ?? Array<Turn>(config.catalog.all.length));
    const unsorted = [...fresh];
    const isUnsorted = new Uint8Array(turns.length);
    for (const turn of fresh) {
      turns[turn.root] = turn;
      isUnsorted[turn.root] = 1;
    }
    for (const root of earlier?.reorderedBy(this.ranked) ?? []) {
      if (!isUnsorted[root]) unsorted.push(turns[root]!);
      isUnsorted[root] = 1;
    }
    const sorted = new Int32Array(earlier ? earlier.roots.length - unsorted.length : 0);
    for (let from = 0, to = 0; to < sorted.length; from++) {
      const root = earlier!.roots[from]!;
      if (!isUnsorted[root]) sorted[to++] = root;
    }
    const byNode = compareByNode(this.ranked);
    const compare: Compare = (a, b) =>
      b.priority - a.priority || b.here - a.here || byNode(a, b) || a.root - b.root;
    this.roots = this.merge(sorted, unsorted.sort(compare), compare);
  }

  private merge(sorted: Int32Array, others: Turn[], compare: Compare): Int32Array {
    const merged = new Int32Array(sorted.length + others.length);
    let taken = 0;
    others.forEach((turn, count) => {
      const isBefore = (i: number): boolean => compare(this.turns[sorted[i]!]!, turn) < 0;
      for (const end = firstFailing(isBefore, taken, sorted.length); taken < end; taken++)
        merged[taken + count] = sorted[taken]!;
      merged[taken + count] = turn.root;
    });
    merged.set(sorted.subarray(taken), taken + others.length);
    return merged;
  }

  /** The resources that may change places under another ranking. Any two of the rest still differ first on the same node. */
  private reorderedBy(ranked: Host[]): Iterable<number> {
    const isSame = (a: Host, b: Host): boolean => a.index === b.index && a.available === b.available;
    if (ranked.every((host, rank) => isSame(host, this.ranked[rank]!))) return [];
    const [before, after] = [availableIn(this.ranked), availableIn(ranked)];
    const changed = [
      ...before.filter((node) => !after.includes(node)),
      ...after.filter((node) => !before.includes(node)),
    ];
    const staying = (nodes: number[]): string => nodes.filter((node) => !changed.includes(node)).join();
    if (staying(before) !== staying(after) || ![this.ranked, ranked].every(hasAvailableFirst))
      return this.roots;
    const { always, byNode } = this.sensitive();
    return always.concat(...changed.map((node) => byNode[node]!));
  }

  /** The resources whose place depends on whether some node is available: on any node, or on one. */
  private readonly sensitive = once(() => {
    const turns = Array.from(this.roots, (root) => this.turns[root]!);
    const common = turns[turns.length >> 1]?.usual;
    const always: number[] = [];
    const byNode = this.ranked.map((): number[] => []);
    for (const { root, usual, unusual } of turns) {
      if (usual === common) for (const node of unusual) byNode[node]!.push(root);
      else always.push(root);
    }
    // Where all available nodes leave a tie, the unavailable ones break it.
    const byAvailable = compareByNode(this.ranked, false);
    for (let start = 0, end = 1, isMixed = false; start < turns.length; end++) {
      const [a, b] = [turns[end - 1]!, turns[end]];
      if (b && a.priority === b.priority && a.here === b.here && byAvailable(a, b) === 0) {
        isMixed ||= !isSameTable(a.scoresIfUnavailable, b.scoresIfUnavailable);
        continue;
      }
      for (; start < end; start++) if (isMixed) always.push(turns[start]!.root);
      isMixed = false;
    }
    return { always, byNode };
  });
}

/** The better score on the best node where they differ comes first. */
function compareByNode(ranked: Host[], countsUnavailable = true): Compare {
  const available = availableIn(ranked);
  const unavailable = ranked.filter((host) => countsUnavailable && !host.available).map(({ index }) => index);
  const ranks = new Int32Array(ranked.length);
  const availableRanks = new Int32Array(ranked.length);
  ranked.forEach((host, rank) => {
    ranks[host.index] = rank;
    availableRanks[host.index] = host.available ? rank : ranked.length;
  });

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

function availableIn(hosts: Host[]): number[] {
  return hosts.filter(({ available }) => available).map(({ index }) => index);
}

function hasAvailableFirst(ranked: Host[]): boolean {
  return ranked.every(({ available }, rank) => !available || rank === 0 || ranked[rank - 1]!.available);
}

function isSameTable(a: ScoreTable, b: ScoreTable): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** Where a test that holds up to some point first fails. It is quickest if that is near `from`. */
function firstFailing(holds: (i: number) => boolean, from: number, to: number): number {
  let [low, high] = [from, to];
  for (let stride = 1; low < high; stride *= 4) {
    const middle = Math.min(low + stride - 1, (low + high) >> 1);
    if (holds(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
