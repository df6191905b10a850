import { alreadyExists, keyOf, unknown, type Collection, type ItemOf } from '@berth/model';

type Items = readonly ItemOf<Collection>[];

/** Collections are never changed in place, so one index serves every step that starts from them. */
const indexes = new WeakMap<Items, ReadonlyMap<string, number>>();

function indexOf(items: Items): ReadonlyMap<string, number> {
  const index = indexes.get(items) ?? new Map(items.map((item, position) => [keyOf(item), position]));
  indexes.set(items, index);
  return index;
}

/** One collection of a cluster under edit. It keeps document order, and its own array while unchanged. */
export class ItemList<Item extends ItemOf<Collection>> {
  /** A copy of the items from the first edit on, with holes where some were deleted. */
  private slots: (Item | undefined)[] | undefined;
  private readonly appended = new Map<string, number>();

  constructor(
    private readonly noun: Parameters<typeof unknown>[0],
    private readonly original: Item[],
  ) {}

  find(key: string): Item | undefined {
    const position = this.positionOf(key);
    return position === undefined ? undefined : (this.slots ?? this.original)[position];
  }

  get(key: string): Item {
    const item = this.find(key);
    if (!item) throw unknown(this.noun, key);
    return item;
  }

  add(item: Item): void {
    if (this.find(keyOf(item))) throw alreadyExists(this.noun, keyOf(item));
    this.put(item);
  }

  put(item: Item): void {
    const key = keyOf(item);
    const slots = (this.slots ??= [...this.original]);
    if (this.find(key)) slots[this.positionOf(key)!] = item;
    else this.appended.set(key, slots.push(item) - 1);
  }

  delete(key: string): Item {
    const item = this.get(key);
    (this.slots ??= [...this.original])[this.positionOf(key)!] = undefined;
    return item;
  }

  toArray(): Item[] {
    return this.slots?.filter((item) => item !== undefined) ?? this.original;
  }

  private positionOf(key: string): number | undefined {
    return this.appended.get(key) ?? indexOf(this.original).get(key);
  }
}
