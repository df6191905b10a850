import {
  changedSecrets,
  COLLECTIONS,
  keyOf,
  type Collection,
  type Diff,
  type Edit,
  type ItemOf,
} from '@berth/model';
import { isEqual, isPlainObject, keyBy, union, unionBy } from 'es-toolkit';
import { fieldLabel, formatValue, isSaidWhole } from '../draft/values';

/** Measurements and bookkeeping, which differ in every import and say nothing about the configuration. */
const NOISE = new Set([
  'usedCpus',
  'usedMemory',
  'overheadCpus',
  'overheadMemory',
  'status',
  'history',
  'readOn',
  'secretRevisions',
  'sharesXml',
]);

interface FieldDifference {
  field: string;
  before?: string;
  after?: string;
}

/** How one item differs, in words. */
export interface Difference {
  noun: string;
  name: string;
  /** A guest's own name. */
  label: string | undefined;
  kind: 'added' | 'changed' | 'removed';
  fields: FieldDifference[];
}

type Fields = Record<string, unknown>;

const nameIn = ({ key, id, node, name }: Fields): string => [key ?? id ?? node ?? name].join();

/** The parts of a value that are compared one by one: a map's entries, or a list's named objects. */
function partsOf(value: unknown): Fields | undefined {
  if (value === undefined || isPlainObject(value)) return value ?? {};
  if (!Array.isArray(value) || !value.every(isPlainObject)) return undefined;
  const named = keyBy(value, nameIn);
  return !('' in named) && Object.keys(named).length === value.length ? named : undefined;
}

/** Goes into a value only while both sides have it, or as far as the item's own maps. */
function fieldsIn(before: Fields, after: Fields, path: string[]): FieldDifference[] {
  return union(Object.keys(before), Object.keys(after)).flatMap((name) => {
    const [was, is] = [before[name], after[name]];
    if (NOISE.has(name) || isEqual(was, is)) return [];
    const inner = [...path, fieldLabel(name)];
    const isOpened = !isSaidWhole(name) && (path.length === 0 || (was !== undefined && is !== undefined));
    const [from, to] = isOpened ? [partsOf(was), partsOf(is)] : [];
    // Named objects that only change places would otherwise look the same.
    if (from && to && !isEqual(from, to)) return fieldsIn(from, to, inner);
    const words = { before: formatValue(was, name), after: formatValue(is, name) };
    return words.before === 'none' && words.after === 'none' ? [] : [{ field: inner.join(' › '), ...words }];
  });
}

/** Both sides show a mask for these. */
function newSecretsIn(before: object, after: object): FieldDifference[] {
  return changedSecrets(before, after).map((label) => ({
    field: label.replace('.', ' › '),
    after: 'a new value',
  }));
}

function differenceOf(noun: string, name: string, { before, after }: Edit<object>): Difference {
  const kind = before ? (after ? 'changed' : 'removed') : 'added';
  const fields = fieldsIn({ ...before }, { ...after }, []);
  const { name: label } = { ...before, ...after } as { name?: string };
  return {
    noun,
    name,
    label: label === name ? undefined : label,
    kind,
    fields:
      kind === 'changed'
        ? unionBy(fields, newSecretsIn(before!, after!), ({ field }) => field)
        : fields
            .map((one) => ({ field: one.field, before: before && one.before, after: after && one.after }))
            .filter((one) => (one.before ?? one.after) !== name),
  };
}

export function differencesIn(diff: Diff): Difference[] {
  return [
    ...(diff.options ? [differenceOf('cluster', 'Options', diff.options)] : []),
    ...(diff.infrastructure ? [differenceOf('cluster', 'Storage and networks', diff.infrastructure)] : []),
    ...(diff.memberOrders ?? []).map(({ parent, before, after }) =>
      differenceOf('group', parent, { before: { membersInOrder: before }, after: { membersInOrder: after } }),
    ),
    ...COLLECTIONS.flatMap((collection) =>
      (diff[collection] as Edit<ItemOf<Collection>>[]).map((edit) =>
        differenceOf(collection.slice(0, -1), keyOf((edit.after ?? edit.before)!), edit),
      ),
    ),
  ].filter(({ fields }) => fields.length > 0);
}
