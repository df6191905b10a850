import { difference, xor } from 'es-toolkit';
import { ALL_NODES, bitsOf } from '../node-bits';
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
  /** These two are by the index of the resource. */
  private readonly turns: Turn[];
  /** The bits of the nodes whose coming or going may change its place. */
  private readonly sensitivity: Int32Array;
  /** The places of those whose sensitivity is yet to be noted. Most orders are never built on. */
  private readonly unnoted: number[];
  /** The nodes, best first. Empty where scores have no say. */
  private readonly ranked: Host[];
  /** Two resources with this score on a node keep their order when that node comes or goes. */
  private readonly commonScore: number;

  /** `fresh` are the turns of what the run visits. The others keep their order from `earlier`, where they can. */
  constructor(state: ClusterState, fresh: Turn[], earlier: AssignmentOrder | undefined) {
    const { length } = state.config.catalog.all;
    this.ranked = state.properties.strategy === 'default' ? [] : rankHosts(state, (host) => host.baseScore);
    this.turns = earlier?.turns.slice() ?? Array<Turn>(length);
    this.commonScore = earlier?.commonScore ?? fresh[fresh.length >> 1]?.usual ?? 0;
    for (const turn of fresh) this.turns[turn.root] = turn;

    const { sorted, unsorted } = earlier?.split(fresh, this.ranked) ?? {
      sorted: new Int32Array(),
      unsorted: fresh,
    };
    this.sensitivity = earlier?.sensitivity.slice() ?? new Int32Array(length);
    const byNode = compareByNode(this.ranked);
    const compare: Compare = (a, b) =>
      b.priority - a.priority || b.here - a.here || byNode(a, b) || a.root - b.root;
    this.roots = new Int32Array(sorted.length + unsorted.length);
    this.unnoted = this.merge(sorted, unsorted.sort(compare), compare);
  }

  /** Divides the resources into those whose order still holds under another ranking, and the rest. */
  split(fresh: Turn[], ranked: Host[]): { sorted: Int32Array; unsorted: Turn[] } {
    const { roots, sensitivity } = this;
    if (ranked.length > 0) this.noteSensitivity(this.unnoted.splice(0));
    const changed = changedNodes(this.ranked, ranked);
    const isFresh = new Uint8Array(sensitivity.length);
    for (const { root } of fresh) isFresh[root] = 1;
    const sorted = new Int32Array(roots.length);
    const unsorted = [...fresh];
    let count = 0;
    for (let i = 0; i < roots.length; i++) {
      const root = roots[i]!;
      if (isFresh[root]) continue;
      if (changed === ALL_NODES || sensitivity[root]! & changed) unsorted.push(this.turns[root]!);
      else sorted[count++] = root;
    }
    return { sorted: sorted.subarray(0, count), unsorted };
  }

  /** Fills `roots`, and returns the places that `others` got. */
  private merge(sorted: Int32Array, others: Turn[], compare: Compare): number[] {
    const { roots, turns } = this;
    let taken = 0;
    const places: number[] = [];
    for (const turn of others) {
      const count = places.length;
      // The next place is mostly near the last, so the search begins with short strides.
      let [low, high] = [taken, sorted.length];
      for (let stride = 1; low < high; stride *= 4) {
        const middle = Math.min(low + stride - 1, (low + high) >> 1);
        if (compare(turns[sorted[middle]!]!, turn) < 0) low = middle + 1;
        else high = middle;
      }
      for (; taken < low; taken++) roots[taken + count] = sorted[taken]!;
      roots[taken + count] = turn.root;
      places.push(taken + count);
    }
    roots.set(sorted.subarray(taken), taken + others.length);
    return places;
  }

  private noteSensitivity(places: number[]): void {
    if (places.length === 0) return;
    const { roots, turns, sensitivity } = this;
    for (const place of places) {
      const { root, usual, unusual } = turns[roots[place]!]!;
      sensitivity[root] = usual === this.commonScore ? bitsOf(unusual) : ALL_NODES;
    }

    // Where the available nodes leave a tie, any unavailable one may break it.
    const byAvailable = compareByNode(this.ranked, false);
    const at = (place: number): Turn => turns[roots[place]!]!;
    const tiesWithNext = (place: number): boolean => {
      if (place < 0 || place + 1 >= roots.length) return false;
      const [a, b] = [at(place), at(place + 1)];
      return a.priority === b.priority && a.here === b.here && byAvailable(a, b) === 0;
    };
    let checked = -1;
    for (const inserted of places) {
      for (let place = Math.max(inserted - 1, checked + 1); place <= inserted; place++) {
        checked = place;
        if (!tiesWithNext(place)) continue;
        const isMarked =
          sensitivity[roots[place]!] === ALL_NODES || sensitivity[roots[place + 1]!] === ALL_NODES;
        if (!isMarked && isSameTable(at(place).scoresIfUnavailable, at(place + 1).scoresIfUnavailable))
          continue;
        let start = place;
        while (tiesWithNext(start - 1)) start--;
        while (tiesWithNext(checked)) checked++;
        for (; start <= checked; start++) sensitivity[roots[start]!] = ALL_NODES;
        break;
      }
    }
  }
}

/** The bits of the nodes that have come or gone. All of them, if the others have changed places too. */
function changedNodes(earlier: Host[], ranked: Host[]): number {
  const [before, after] = [availableIn(earlier), availableIn(ranked)];
  const changed = xor(before, after);
  const [kept, stillKept] = [difference(before, changed), difference(after, changed)];
  if (kept.some((node, rank) => node !== stillKept[rank]) || ![earlier, ranked].every(hasAvailableFirst))
    return ALL_NODES;
  const isReranked = changed.length === 0 && ranked.some(({ index }, rank) => index !== earlier[rank]!.index);
  return isReranked ? ALL_NODES : bitsOf(changed);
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
