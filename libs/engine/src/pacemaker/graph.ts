/** A point in a plan. One without an item only joins others. */
export interface Vertex<Item> {
  item: Item | undefined;
  after: Vertex<Item>[];
}

/** The items, each after all that it waits for, and else in the given order. A loop is cut where it closes. */
export function inDependencyOrder<Item>(vertices: Vertex<Item>[]): Item[] {
  const items: Item[] = [];
  const entered = new Set<Vertex<Item>>();
  const path = [{ vertex: { item: undefined, after: vertices } as Vertex<Item>, next: 0 }];
  while (path.length > 0) {
    const visit = path.at(-1)!;
    const vertex = visit.vertex.after[visit.next++];
    if (!vertex) {
      path.pop();
      if (visit.vertex.item !== undefined) items.push(visit.vertex.item);
    } else if (!entered.has(vertex)) {
      entered.add(vertex);
      path.push({ vertex, next: 0 });
    }
  }
  return items;
}
