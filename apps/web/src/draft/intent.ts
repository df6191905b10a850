import { changeSchema, itemsOf, keyOf, maskChange, type Change, type Cluster } from '@berth/model';
import { isEqual, mapValues, omit, union, without } from 'es-toolkit';
import { z } from 'zod';
import { merge, type Collision, type Side } from './merge';

// A change such as `put-rule` carries a whole value, of which the user meant only a part. So the draft keeps each
// change with the value that it was made from, and sends that difference on top of whatever is there by then.

type Fields = Record<string, unknown>;

export const intentSchema = z.object({
  change: changeSchema,
  /** What the change replaces, as the user saw it. Null if there was no such item. */
  base: z.record(z.string(), z.unknown()).nullable().optional(),
  /** The write that it was last sent in. */
  write: z.string().optional(),
});
export type Intent = z.infer<typeof intentSchema>;

/** What a change sets: a whole item, where null deletes it, or some of its fields. */
interface Target {
  collection: 'nodes' | 'resources' | 'rules' | 'groups' | 'options';
  id: string;
  value: Fields | null;
  isWhole?: true;
  /** The same change, with another value. */
  with: (value: never) => Change;
}

/** The server keeps these by itself. */
const UNEDITED = ['unknownKeys', 'kept'];

function targetOf(change: Change): Target | undefined {
  switch (change.op) {
    case 'put-rule':
      return { ...whole('rules', change.rule.id, change.rule), with: (rule) => ({ ...change, rule }) };
    case 'put-group':
      return { ...whole('groups', change.group.id, change.group), with: (group) => ({ ...change, group }) };
    case 'delete-rule':
      return { ...whole('rules', change.id, null), with: () => change };
    case 'delete-group':
      return { ...whole('groups', change.id, null), with: () => change };
    case 'set-node':
      return {
        collection: 'nodes',
        id: change.node,
        value: change.settings,
        with: (settings) => ({ ...change, settings }),
      };
    case 'set-resource':
      return {
        collection: 'resources',
        id: change.resource,
        value: change.settings,
        with: (settings) => ({ ...change, settings }),
      };
    case 'set-resource-state':
      return {
        collection: 'resources',
        id: change.resource,
        value: { state: change.state },
        with: ({ state }) => ({ ...change, state }),
      };
    case 'set-options':
      return {
        collection: 'options',
        id: '',
        value: change.options,
        with: (options) => ({ ...change, options }),
      };
    default:
      return undefined;
  }
}

function whole(collection: Target['collection'], id: string, item: Fields | null): Omit<Target, 'with'> {
  return { collection, id, value: item && omit(item, UNEDITED), isWhole: true };
}

const indexes = new WeakMap<object, Map<string, Fields>>();

function storedItem(cluster: Cluster, collection: Target['collection'], id: string): Fields | null {
  if (collection === 'options') return cluster.options;
  const items = itemsOf(cluster, collection);
  if (!indexes.has(items)) indexes.set(items, new Map(items.map((item) => [keyOf(item), item])));
  return indexes.get(items)!.get(id) ?? null;
}

/** What the stored cluster is set to after some of the draft's changes. */
export class Configuration {
  private readonly edited = new Map<string, Fields | null>();

  constructor(private readonly cluster: Cluster) {}

  /** A change that is made from what is set here. */
  intentOf(change: Change): Intent {
    const target = targetOf(change);
    return target ? { change, base: this.read(target) } : { change };
  }

  read({ collection, id, value, isWhole }: Target): Fields | null {
    const item = this.item(collection, id);
    return item && (isWhole ? omit(item, UNEDITED) : mapValues(value!, (_, field) => item[field] ?? null));
  }

  write(change: Change): void {
    if (change.op === 'add-rule-member' || change.op === 'remove-rule-member') {
      const rule = this.item('rules', change.id);
      if (!Array.isArray(rule?.resources)) return;
      const { resources } = rule as { resources: string[] };
      const isAdded = change.op === 'add-rule-member';
      const members = isAdded ? union(resources, [change.resource]) : without(resources, change.resource);
      this.edited.set(`rules ${change.id}`, { ...rule, resources: members });
      return;
    }
    // Secrets are masked here as they are in every form.
    const target = targetOf(maskChange(change));
    if (!target) return;
    const { collection, id, value, isWhole } = target;
    const item = this.item(collection, id);
    this.edited.set(`${collection} ${id}`, isWhole ? value : item && { ...item, ...value });
  }

  private item(collection: Target['collection'], id: string): Fields | null {
    const edited = this.edited.get(`${collection} ${id}`);
    return edited === undefined ? storedItem(this.cluster, collection, id) : edited;
  }
}

/** Somebody else's write that a change would undo. */
export interface DraftConflict extends Pick<Target, 'collection' | 'id'> {
  /** They changed the same `fields`, or the item as a whole: they `created`, `deleted` or `changed` it. */
  kind: 'fields' | 'created' | 'deleted' | 'changed';
  collisions: Collision[];
  intent: Intent;
  /** What takes the intent's place if that side wins. Undefined if nothing is left of it. */
  settled: Record<Side, Intent | undefined>;
}

export interface Rebased {
  intent: Intent;
  /** What to preview and to send. In a conflict, the user's side wins until they decide. */
  change: Change;
  conflict?: DraftConflict;
}

/** Without the fields that a form has left undefined. */
const asJson = (value: Fields | null): Fields | null => JSON.parse(JSON.stringify(value)) as Fields | null;

/** The change that does what an intent meant, on top of what is set now. */
export function rebase(intent: Intent, now: Configuration): Rebased {
  const { change } = intent;
  const target = targetOf(change);
  if (!target || intent.base === undefined || isEqual(intent.base, now.read(target)))
    return { intent, change };

  const [base, mine, theirs] = [asJson(intent.base), asJson(target.value), asJson(now.read(target))];
  // The server says so if the item is gone.
  if (isEqual(mine, theirs) || (!target.isWhole && !(base && theirs))) return { intent, change };
  const inConflict = (
    kind: DraftConflict['kind'],
    kept: Change,
    yielded?: Change,
    collisions: Collision[] = [],
  ): Rebased => {
    const settled = { mine: now.intentOf(kept), theirs: yielded && now.intentOf(yielded) };
    const { collection, id } = target;
    return { intent, change: kept, conflict: { collection, id, kind, collisions, intent, settled } };
  };
  if (!base || !mine || !theirs)
    return inConflict(!base ? 'created' : theirs ? 'changed' : 'deleted', change);

  const changeTo = (value: Fields): Change | undefined =>
    changeSchema.safeParse(target.with(value as never)).data;
  const { value, collisions } = merge(base, mine, theirs);
  const merged = changeTo(value);
  // The edits do not fit together, as when one of them changed the rule's type.
  if (!merged) return inConflict('changed', change);
  if (collisions.length === 0) return { intent, change: merged };
  const rest = merge(base, mine, theirs, 'theirs').value;
  return inConflict('fields', merged, isEqual(rest, theirs) ? undefined : changeTo(rest), collisions);
}

/** Each intent on top of the cluster and the intents before it, and what is set after them all. */
export function rebaseAll(
  steps: readonly Intent[][],
  cluster: Cluster,
): { steps: Rebased[][]; end: Configuration } {
  const end = new Configuration(cluster);
  const next = (intent: Intent): Rebased => {
    const rebased = rebase(intent, end);
    end.write(rebased.change);
    return rebased;
  };
  return { steps: steps.map((step) => step.map(next)), end };
}
