import {
  itemsOf,
  keyOf,
  listOf,
  type Cluster,
  type Collection,
  type Diff,
  type Edit,
  type ItemOf,
} from '@berth/model';
import { isEqual, pick } from 'es-toolkit';
import type { Clash, Subject } from '../history.schemas';
import { revert } from './revert';

/** One item that an entry edited: as it was, as the entry left it, and as it is. */
export interface Versions<Item> extends Edit<Item>, Subject {
  now?: Item;
}

/** What the parts of an undo read, and what they have to tell the user. */
export class UndoContext {
  readonly clashes: Omit<Clash, 'revisions'>[] = [];
  readonly notes: string[] = [];

  constructor(
    readonly cluster: Cluster,
    readonly diff: Diff,
  ) {}

  versions<C extends Collection>(collection: C): Versions<ItemOf<C>>[] {
    const present = new Map(itemsOf(this.cluster, collection).map((item) => [keyOf(item), item]));
    return (this.diff[collection] as Edit<ItemOf<C>>[]).map((edit) => {
      const key = keyOf((edit.before ?? edit.after) as ItemOf<C>);
      return { ...edit, collection, key, now: present.get(key) };
    });
  }

  clash({ collection, key }: Subject, message: string): void {
    this.clashes.push({ collection, key, message });
  }

  /** The settings, among `fields`, that take the entry's edit back. Null clears one. */
  revertedSettings(versions: Versions<object>, fields: readonly string[]): Record<string, unknown> {
    const [before, after, now] = [versions.before, versions.after, versions.now].map((item) =>
      pick((item ?? {}) as Record<string, unknown>, fields),
    );
    const { value, clashes } = revert(before, after, now);
    if (clashes.length > 0) this.clashOver(versions, clashes);
    const changed = fields.filter((field) => !isEqual(value?.[field], now?.[field]));
    return Object.fromEntries(changed.map((field) => [field, value?.[field] ?? null]));
  }

  clashOver(subject: Subject, paths: string[]): void {
    this.clash(subject, `${subject.key}: ${listOf(paths)} changed again since. Undoing overwrites that.`);
  }

  /**
   * Sorts an item by what undoing does to it. An item that the entry edited and that is gone now stays gone,
   * and one that it deleted and that is back now stays as it is.
   */
  fateOf(versions: Versions<object>, fields: readonly string[]): 'restore' | 'remove' | 'edit' | 'leave' {
    const { key, before, after, now } = versions;
    const differ = (a: object, b: object): boolean =>
      !isEqual(pick(a, fields as never[]), pick(b, fields as never[]));
    if (before && after && now) return 'edit';
    if (before && after) this.clash(versions, `${key} has been deleted since, and stays deleted.`);
    if (before && !after && !now) return 'restore';
    if (before && now && differ(before, now)) {
      this.clash(versions, `${key} has been created anew since, and stays as it is now.`);
    }
    if (before || !after || !now) return 'leave';
    if (differ(after, now))
      this.clash(versions, `${key} has been edited since. Undoing deletes it all the same.`);
    return 'remove';
  }
}
