import { alreadyExists, keyOf, unknown, type Collection, type ItemOf } from '@berth/model';

/** One collection of a cluster under edit. It keeps document order, and its own array while unchanged. */
export class ItemList<Item extends ItemOf<Collection>> {
  private index: Map<string, Item> | undefined;
  private edited = false;

  constructor(
    private readonly noun: Parameters<typeof unknown>[0],
    private readonly original: Item[],
  ) {}

  private get byKey(): Map<string, Item> {
    if (this.index) return this.index;
    this.index = new Map();
    for (const item of this.original) this.index.set(keyOf(item), item);
    return this.index;
  }

  find(key: string): Item | undefined {
    return this.byKey.get(key);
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
    this.byKey.set(keyOf(item), item);
    this.edited = true;
  }

  delete(key: string): Item {
    const item = this.get(key);
    this.byKey.delete(key);
    this.edited = true;
    return item;
  }

  toArray(): Item[] {
    return this.edited ? [...this.byKey.values()] : this.original;
  }
}
