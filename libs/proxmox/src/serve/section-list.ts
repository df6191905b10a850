import { hash } from 'node:crypto';
import type { Complain, Properties, Section } from '@berth/formats';
import type { Change, Conflict, ProxmoxCluster } from '@berth/model';
import { isEqual, mapValues, omit, pickBy } from 'es-toolkit';
import { ID_KEY, type HaList, type Params } from '../wire/params';
import { failed, STALE_DIGEST } from '../wire/wire-error';
import { allowOnly, mergedParams, required, strictly } from './parameters';

/**
 * Proxmox answers with what it was given, a default that was spelled out included, and Terraform
 * relies on that. Berth's model holds only the meaning, so the spelling is kept beside it, by id.
 */
export type Spellings = ReadonlyMap<string, Properties>;

export interface View {
  cluster: ProxmoxCluster;
  conflicts: readonly Conflict[];
  spellings: Spellings;
}

export interface Write {
  changes: Change[];
  /** By id. Null where Berth's own spelling will do. */
  spellings: Record<string, Properties | null>;
}

export type Entry = Record<string, unknown>;

const NUMBERS = [
  'strict',
  'disable',
  'restricted',
  'nofailback',
  'failback',
  'auto-rebalance',
  'max_restart',
  'max_relocate',
];

/** The HA rules, groups or resources, as Proxmox's API reads and writes them. */
export abstract class SectionList<Item extends { id: string } = { id: string }> {
  abstract readonly name: HaList;
  /** How Proxmox begins the message of each failed write. */
  abstract readonly failures: Record<'create' | 'update' | 'remove', string>;
  private readonly digests = new WeakMap<readonly Item[], string>();

  abstract list(view: View, filters: Params): Entry[];
  abstract read(view: View, id: string): Entry;
  abstract create(view: View, params: Params): Write;
  abstract update(view: View, id: string, params: Params): Write;
  abstract remove(view: View, id: string, params: Params): Write;

  protected abstract stored(cluster: ProxmoxCluster): readonly Item[];
  protected abstract toSection(item: Item): Section;
  protected abstract fromSection(section: Section, complain: Complain): Item | undefined;

  /** The id that a path or parameter stands for. */
  resolve(_cluster: ProxmoxCluster, id: string): string {
    return id;
  }

  protected find(cluster: ProxmoxCluster, id: string): Item | undefined {
    return this.stored(cluster).find((item) => item.id === id);
  }

  protected entry(view: View, item: Item): Entry {
    const { type, properties } = this.spelled(view, item);
    return { [ID_KEY[this.name]]: item.id, type, ...properties, digest: this.digest(view.cluster) };
  }

  /** The item that parameters describe, with their spelling. */
  protected parse(type: string, id: string, params: Params): { item: Item; spellings: Write['spellings'] } {
    const given = omit(params, [ID_KEY[this.name], 'type']);
    const item = strictly(
      (complain) => this.fromSection({ type, id, properties: given }, complain),
      ID_KEY[this.name],
    );
    const properties = this.asStored(
      item,
      mapValues(given, (text, key) => (NUMBERS.includes(key) ? Number(text || 1) : text)),
    );
    return {
      item,
      spellings: { [item.id]: isEqual(properties, this.toSection(item).properties) ? null : properties },
    };
  }

  /** What a PUT makes of an item. `keys` are all that it may set. */
  protected merge(
    view: View,
    item: Item,
    params: Params,
    keys: { required: string[]; optional: string[] },
  ): ReturnType<typeof this.parse> {
    allowOnly(params, [ID_KEY[this.name], 'delete', 'digest', ...keys.required, ...keys.optional]);
    if (params.digest && params.digest !== this.digest(view.cluster)) {
      throw failed(`${STALE_DIGEST} - file changed by other user? Try again.`);
    }
    const { type, id, properties } = this.spelled(view, item);
    const known = pickBy(properties, (_value, key) =>
      [...keys.required, ...keys.optional].includes(key),
    ) as Properties;
    return this.parse(type, id, mergedParams(known, params, keys.optional));
  }

  protected idIn(params: Params): string {
    return required(params, ID_KEY[this.name]);
  }

  /** What Proxmox keeps of the given properties. */
  protected asStored(_item: Item, given: Properties): Properties {
    return given;
  }

  /** A spelling holds only while it still means what the item is. */
  private spelled({ spellings }: View, item: Item): Section {
    const section = this.toSection(item);
    const properties = spellings.get(item.id);
    const meant = properties && this.fromSection({ ...section, properties }, () => {});
    return meant && isEqual(this.toSection(meant), section) ? { ...section, properties } : section;
  }

  private digest(cluster: ProxmoxCluster): string {
    const items = this.stored(cluster);
    const digest =
      this.digests.get(items) ?? hash('sha1', JSON.stringify(items.map((item) => this.toSection(item))));
    this.digests.set(items, digest);
    return digest;
  }
}
