import { compareText, unknown, type ProxmoxCluster } from '@berth/model';

/** Numbers the nodes and resources in name order, which is the order of every visit and tie-break. */
export class Roster {
  /** Where each resource, by index, stands in the cluster's document. */
  readonly positions: number[];
  readonly nodePositions: number[];
  readonly nodeIndex: ReadonlyMap<string, number>;
  /** The resources whose node no file told. */
  readonly guessed: string[];
  private readonly resourceIndex: ReadonlyMap<string, number>;

  constructor({ nodes, resources }: ProxmoxCluster) {
    [this.nodePositions, this.nodeIndex] = numbered(nodes.map(({ name }) => name));
    [this.positions, this.resourceIndex] = numbered(resources.map(({ id }) => id));
    this.guessed = resources.filter(({ assumed }) => assumed).map(({ id }) => id);
  }

  indexOf(id: string): number {
    const index = this.resourceIndex.get(id);
    if (index === undefined) throw unknown('resource', id);
    return index;
  }

  /** Leaves out the ids that the cluster does not have. */
  indexesOf(ids: readonly string[]): number[] {
    const indexes: number[] = [];
    for (const id of ids) {
      const index = this.resourceIndex.get(id);
      if (index !== undefined) indexes.push(index);
    }
    return indexes;
  }
}

function numbered(names: string[]): [positions: number[], index: Map<string, number>] {
  const positions = [...names.keys()].sort((a, b) => compareText(names[a]!, names[b]!));
  return [positions, new Map(positions.map((position, index) => [names[position]!, index]))];
}

/** Whether two states have the same nodes with the same CPUs, and the same resources and group memberships, in the same places. */
export function haveSameRoster(a: ProxmoxCluster, b: ProxmoxCluster): boolean {
  return (
    a.groups === b.groups &&
    match(a.nodes, b.nodes, (x, y) => x.name === y.name && x.cpus === y.cpus) &&
    match(a.resources, b.resources, (x, y) => x.id === y.id && x.group === y.group && x.assumed === y.assumed)
  );
}

function match<Item>(a: Item[], b: Item[], same: (x: Item, y: Item) => boolean): boolean {
  return a === b || (a.length === b.length && a.every((item, i) => item === b[i] || same(item, b[i]!)));
}
