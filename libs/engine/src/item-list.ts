import { alreadyExists, keyOf, LIMITS, Refusal, unknown, type Collection, type ItemOf } from '@berth/model';

type Items = readonly ItemOf<Collection>[];

const MOST = {
  node: LIMITS.nodes,
  resource: LIMITS.resources,
  guest: LIMITS.resources,
  rule: LIMITS.rules,
  group: LIMITS.rules,
};

/** Building an index costs as much as this many scans, and most lists last for only one step. */
const SCANS_BEFORE_INDEX = 12;

/** Collections are never changed in place, so what is found serves every step that starts from them. */
const indexes = new WeakMap<Items, { positions: Map<string, number | undefined>; isComplete: boolean }>();

function positionIn(items: Items, key: string): number | undefined {
  const index = indexes.get(items) ?? { positions: new Map<string, number | undefined>(), isComplete: false };
  const { positions } = index;
  if (index.isComplete || positions.has(key)) return positions.get(key);
  indexes.set(items, index);
  if (positions.size < SCANS_BEFORE_INDEX) {
    const position = items.findLastIndex((item) => keyOf(item) === key);
    positions.set(key, position < 0 ? undefined : position);
  } else {
    items.forEach((item, position) => positions.set(keyOf(item), position));
    index.isComplete = true;
  }
  return positions.get(key);
}

export function findByKey<Item extends ItemOf<Collection>>(
  items: readonly Item[],
  key: string,
): Item | undefined {
  return items[positionIn(items, key) ?? -1];
}

/** One collection of a cluster under edit. It keeps document order, and its own array while unchanged. */
export class ItemList<Item extends ItemOf<Collection>> {
  /** A copy of the items from the first edit on, with holes where some were deleted. */
  private slots: (Item | undefined)[] | undefined;
  private size: number;
  private readonly appended = new Map<string, number>();
  /** By name: the keys of the items that name it, or once did. It is built when it is first needed. */
  private referrers: Map<string, Set<string>> | undefined;

  constructor(
    private readonly noun: Parameters<typeof unknown>[0],
    private readonly original: Item[],
    private readonly namesIn: (item: Item) => readonly string[] = () => [],
  ) {
    this.size = original.length;
  }

  find(key: string): Item | undefined {
    const position = this.positionOf(key);
    return position === undefined ? undefined : (this.slots ?? this.original)[position];
  }

  get(key: string): Item {
    const item = this.find(key);
    if (!item) throw unknown(this.noun, key);
    return item;
  }

  /** The items that refer to a name, in document order. */
  naming(name: string): Item[] {
    if (!this.referrers) {
      this.referrers = new Map();
      for (const item of this.toArray()) this.noteNames(item);
    }
    return [...(this.referrers.get(name) ?? [])]
      .sort((a, b) => this.positionOf(a)! - this.positionOf(b)!)
      .flatMap((key) => this.find(key) ?? [])
      .filter((item) => this.namesIn(item).includes(name));
  }

  add(item: Item): void {
    if (this.find(keyOf(item))) throw alreadyExists(this.noun, keyOf(item));
    this.put(item);
  }

  put(item: Item): void {
    this.putWithNoNewName(item);
    this.noteNames(item);
  }

  putWithNoNewName(item: Item): void {
    const key = keyOf(item);
    const slots = (this.slots ??= [...this.original]);
    if (this.find(key)) slots[this.positionOf(key)!] = item;
    else if (++this.size <= MOST[this.noun]) this.appended.set(key, slots.push(item) - 1);
    else throw new Refusal('past-limit', `A cluster has at most ${MOST[this.noun]} ${this.noun}s.`);
  }

  delete(key: string): Item {
    const item = this.get(key);
    (this.slots ??= [...this.original])[this.positionOf(key)!] = undefined;
    this.size--;
    return item;
  }

  toArray(): Item[] {
    return this.slots?.filter((item) => item !== undefined) ?? this.original;
  }

  private noteNames(item: Item): void {
    const { referrers } = this;
    if (!referrers) return;
    for (const name of this.namesIn(item))
      referrers.set(name, (referrers.get(name) ?? new Set<string>()).add(keyOf(item)));
  }

  private positionOf(key: string): number | undefined {
    return this.appended.get(key) ?? positionIn(this.original, key);
  }
}
