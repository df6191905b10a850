/** Every way to pick `size` items, in the items' order. */
export function* combinations<Item>(items: readonly Item[], size: number, from = 0): Generator<Item[]> {
  if (size === 0) {
    yield [];
    return;
  }
  for (let index = from; index <= items.length - size; index++) {
    for (const rest of combinations(items, size - 1, index + 1)) yield [items[index]!, ...rest];
  }
}

export function countCombinations(items: number, size: number): number {
  let count = 1;
  for (let picked = 0; picked < size; picked++) count = (count * (items - picked)) / (picked + 1);
  return Math.max(0, Math.round(count));
}

/** The groups that `links` join the items into. A link can bring in items of its own. */
export function connected(items: Iterable<string>, links: Iterable<readonly string[]>): string[][] {
  const linksOf = new Map<string, (readonly string[])[]>();
  for (const link of links) {
    for (const item of link) {
      if (!linksOf.has(item)) linksOf.set(item, []);
      linksOf.get(item)!.push(link);
    }
  }
  const seen = new Set<string>();
  const groups: string[][] = [];
  for (const item of items) {
    if (seen.has(item)) continue;
    const group = new Set([item]);
    for (const member of group) {
      seen.add(member);
      for (const link of linksOf.get(member) ?? []) for (const other of link) group.add(other);
    }
    groups.push([...group]);
  }
  return groups;
}
