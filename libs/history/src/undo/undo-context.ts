import {
  itemsOf,
  keyOf,
  listOf,
  type Change,
  type ChangeOf,
  type Cluster,
  type Collection,
  type Edit,
  type ItemOf,
  type Resource,
} from '@berth/model';
import { difference, isEqual, isPlainObject, pick, union } from 'es-toolkit';
import type { EntryContent } from '../entry-content';
import type { Clash, Subject } from '../schema';

/** One item that an entry edited: as it was, as the entry left it, and as it is. */
export interface Versions<Item> extends Edit<Item>, Subject {
  now?: Item;
}

export interface ResourceUndo {
  additions: ChangeOf<'add-resource'>[];
  edits: ChangeOf<'set-resource'>[];
}

/** The part of an undo that differs from one manager to the other. */
export interface ManagerUndo {
  /** The fields that an administrator can set. */
  settings: Record<'options' | 'nodes' | 'resources', string[]>;
  /** The nodes that cannot be deleted, since something that stays is on them. */
  occupiedNodes(undo: UndoContext): ReadonlySet<string>;
  /** Brings a deleted resource back. */
  restore(undo: UndoContext, resource: Resource, result: ResourceUndo): void;
  /** Deletes the resources that the entry added. It may add to `result` what has to come first. */
  remove(undo: UndoContext, added: Versions<Resource>[], result: ResourceUndo): Change[];
  /** Puts the change of options where the edits need it. */
  withOptions(undo: UndoContext, edits: Change[], options: Record<string, unknown>): Change[];
  /** Makes the draft's steps of the changes that restore the settings, and notes what they cannot restore. */
  steps(undo: UndoContext, changes: Change[]): Change[][];
}

export const ofOp = <Op extends Change['op']>(changes: Change[], op: Op): ChangeOf<Op>[] =>
  changes.filter((change): change is ChangeOf<Op> => change.op === op);

export const setOptions = (options: object): Change[] =>
  Object.keys(options).length === 0 ? [] : [{ op: 'set-options', options }];

/** What the parts of an undo read, and what they have to tell the user. */
export class UndoContext<Managed extends Cluster = Cluster> {
  readonly clashes: Omit<Clash, 'revisions'>[] = [];
  readonly notes: string[] = [];

  constructor(
    readonly cluster: Managed,
    readonly entry: EntryContent,
  ) {}

  versions<C extends Collection>(collection: C): Versions<ItemOf<C>>[] {
    const present = new Map(itemsOf(this.cluster, collection).map((item) => [keyOf(item), item]));
    return (this.entry.diff[collection] as Edit<ItemOf<C>>[]).map((edit) => {
      const key = keyOf((edit.before ?? edit.after) as ItemOf<C>);
      return { ...edit, collection, key, now: present.get(key) };
    });
  }

  /** The entry's own changes of one kind. */
  sent<Op extends Change['op']>(op: Op): ChangeOf<Op>[] {
    return this.entry.steps.flatMap(({ changes }) => ofOp(changes, op));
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

interface Reverted<Value> {
  value: Value;
  /** The paths at which a later edit is overwritten. */
  clashes: string[];
}

const isNames = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

/** Takes the edit from `before` to `after` out of `now`, and keeps whatever else has changed since. */
export function revert<Value>(before: Value, after: Value, now: Value): Reverted<Value> {
  const clashes: string[] = [];
  const walk = (before: unknown, after: unknown, now: unknown, path: string[]): unknown => {
    if (isEqual(before, after)) return now;
    if (isEqual(now, after) || isEqual(now, before)) return before;
    if (isNames(before) && isNames(after) && isNames(now)) {
      return union(difference(now, difference(after, before)), difference(before, after));
    }
    if (isPlainObject(before) && isPlainObject(after) && isPlainObject(now)) {
      const entries = union(Object.keys(now), Object.keys(before)).map((key) => {
        const own = (record: object): unknown => Object.getOwnPropertyDescriptor(record, key)?.value;
        return [key, walk(own(before), own(after), own(now), [...path, key])] as const;
      });
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    }
    clashes.push(path.join('.'));
    return before;
  };
  return { value: walk(before, after, now, []) as Value, clashes };
}
