import type { Config } from '../config/config';
import type { ResourceSpec } from '../config/spec';
import type { ClusterState } from '../state/cluster-state';
import type { Host } from '../state/host';

const NONE = -1;

/**
 * What each turn of a run assigned, so that a later run can load the nodes in the same way without deciding
 * again. All is in flat arrays by the index of the resource, since every run goes through the whole of it.
 */
export class Bookings {
  /** Of a primitive: its node, the next primitive of the same turn, and what had to be free on the node. */
  readonly nodes: Int32Array;
  private readonly next: Int32Array;
  private readonly neededRoom: Float64Array;
  /** Of a top-level resource: the first primitive of its turn, and how many turns its component had before. */
  private readonly first: Int32Array;
  readonly ordinals: Int32Array;
  private turn = NONE;
  private last = NONE;

  constructor(
    private readonly config: Pick<Config, 'catalog' | 'dimensions' | 'demands'>,
    earlier?: Bookings,
  ) {
    const copy = (list: Int32Array | undefined): Int32Array =>
      list?.slice() ?? new Int32Array(config.catalog.all.length).fill(NONE);
    this.nodes = copy(earlier?.nodes);
    this.next = copy(earlier?.next);
    this.first = copy(earlier?.first);
    this.ordinals = copy(earlier?.ordinals);
    this.neededRoom = earlier?.neededRoom.slice() ?? new Float64Array(config.demands.length);
  }

  beginTurn(root: number, ordinal: number): void {
    this.turn = root;
    this.first[root] = this.last = NONE;
    this.ordinals[root] = ordinal;
  }

  add({ index, component }: ResourceSpec, host: Host | undefined, neededRoom: number[]): void {
    this.nodes[index] = host?.index ?? NONE;
    // An instance may be assigned several times over, and no later run skips it.
    if (!host || component.spansNodes) return;
    if (this.last === NONE) this.first[this.turn] = index;
    else this.next[this.last] = index;
    this.next[(this.last = index)] = NONE;
    const width = this.config.dimensions.length;
    for (let i = 0; i < width; i++) this.neededRoom[index * width + i] = neededRoom[i] ?? 0;
  }

  /** Loads the nodes as the turn did. False if one of them no longer has the room. */
  repeatTurn({ hosts, leastFree }: ClusterState, root: number): boolean {
    const { demands, dimensions } = this.config;
    const width = dimensions.length;
    let hasRoom = true;
    for (let index = this.first[root]!; index !== NONE; index = this.next[index]!) {
      const host = hosts[this.nodes[index]!]!;
      const { free } = host;
      host.load++;
      for (let i = 0; i < width; i++) {
        const needed = this.neededRoom[index * width + i]!;
        if (needed > free[i]! && needed !== 0) hasRoom = false;
        const left = (free[i]! -= demands[index * width + i]!);
        if (left < leastFree[i]!) leastFree[i] = left;
      }
    }
    return hasRoom;
  }
}
