import { hash } from 'node:crypto';
import { NUMERIC_KEYS, type Complain, type Properties, type Section } from '@berth/formats';
import { sectionIdSchema, type ProxmoxCluster } from '@berth/model';
import { isEqual, mapValues, omit, pick } from 'es-toolkit';
import { asParams, ID_KEY, type HaList, type Params } from '../wire/params';
import { badParameters, failed, STALE_DIGEST } from '../wire/wire-error';
import { keysToUnset, required, strictly, type Keys } from './parameters';
import type { Entry, View, Write } from './view';

/** The HA rules, groups or resources, as Proxmox's API reads and writes them. */
export abstract class SectionList<Item extends { id: string } = { id: string }> {
  abstract readonly name: HaList;
  private readonly digests = new WeakMap<readonly Item[], string>();

  abstract list(view: View, filters: Params): Entry[];
  abstract read(view: View, id: string): Entry;
  abstract create(view: View, params: Params): void;
  abstract update(view: View, id: string, params: Params): void;
  abstract remove(view: View, id: string, params: Params): void;

  protected abstract stored(cluster: ProxmoxCluster): readonly Item[];
  protected abstract toSection(item: Item): Section;
  protected abstract fromSection(section: Section, complain: Complain): Item | undefined;

  /** The id that a path or parameter stands for. */
  resolve(_cluster: ProxmoxCluster, id: string): string {
    if (sectionIdSchema.safeParse(id).success) return id;
    throw badParameters({ [ID_KEY[this.name]]: `invalid format - invalid configuration ID '${id}'` });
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
    const { comment: text = '', ...rest } = omit(params, [ID_KEY[this.name], 'type']);
    const blank = [...NUMERIC_KEYS].find((key) => rest[key] === '');
    if (blank) throw badParameters({ [blank]: "type check failed - got ''" });
    if (/[\r\n]/.test(text)) throw failed('property contains a line feed');
    // Proxmox does not write a comment that Perl takes for false, and trims it on reading.
    const comment = text === '0' ? '' : text.trim();
    const given: Params = { ...rest, ...(comment && { comment }) };
    const item = strictly(
      (complain) => this.fromSection({ type, id, properties: given }, complain),
      ID_KEY[this.name],
    );
    const properties = this.asStored(
      item,
      mapValues(given, (text, key) => (NUMERIC_KEYS.has(key) ? Number(text) : text)),
    );
    return {
      item,
      spellings: { [item.id]: isEqual(properties, this.toSection(item).properties) ? null : properties },
    };
  }

  protected requireDigest({ cluster }: View, { digest }: Params): void {
    if (digest && digest !== this.digest(cluster))
      throw failed(`${STALE_DIGEST} - file changed by other user? Try again.`);
  }

  /** What a PUT makes of an item. */
  protected merge(view: View, item: Item, params: Params, keys: Keys): ReturnType<typeof this.parse> {
    const { type, id, properties } = this.spelled(view, item);
    const merged = pick({ ...asParams(properties), ...params }, [...keys.required, ...keys.optional]);
    return this.parse(type, id, omit(merged, keysToUnset(params, keys)));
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
