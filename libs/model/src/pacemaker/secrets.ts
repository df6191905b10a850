import { mapValues } from 'es-toolkit';
import type { BlockField } from './block';
import { isCredential } from './harmless';
import type { Values } from './values';

/** Stands for a hidden value, which is in `cluster.secrets` if Berth has it. Sent back, it leaves the value as it is. */
export const MASK = '********';

/** Stands for a secret that was typed into a draft and left out of its link. No change may hold it. */
export const WITHHELD = '(left out of the link)';

type Revised = { secretRevisions?: Record<string, number> };

/** The masks look the same before and after, so this is what a diff shows of a new password. */
export function withSecretsRevised<Item extends Revised>(item: Item, labels: readonly string[]): Item {
  if (labels.length === 0) return item;
  const raised = labels.map((label) => [label, (item.secretRevisions?.[label] ?? 0) + 1] as const);
  return { ...item, secretRevisions: { ...item.secretRevisions, ...Object.fromEntries(raised) } };
}

/** The hidden values that differ between two states of a resource, a node or the options. */
export function changedSecrets(before: Revised | undefined, after: Revised | undefined): string[] {
  const revisions = after?.secretRevisions ?? {};
  return Object.keys(revisions).filter((label) => revisions[label] !== before?.secretRevisions?.[label]);
}

/** Resources, rules, operations and blocks own secrets under their ids, none of which has a colon or a slash. */
export const nodeOwner = (name: string): string => `node:${name}`;
export const sectionOwner = (name: string): string => `section:${name}`;
export const OPTIONS_OWNER = sectionOwner('options');

/** Where `cluster.secrets` holds one part of an item. A block other than the main one is under its own id. */
export function secretsKey(owner: string, part: BlockField | 'kept' | 'status'): string {
  return part === 'parameters' ? owner : `${owner}/${part}`;
}

type ValueField = Exclude<BlockField, 'utilization'>;
const FIELDS: ValueField[] = [
  'parameters',
  'meta',
  'attributes',
  'properties',
  'resourceDefaults',
  'operationDefaults',
];
const HOLDERS = ['resource', 'node', 'settings', 'options'];

/** A change in which `cover` stands for the agent parameters, and for the other values that `isHidden` picks. */
export function coverChange<Change extends { op: string }>(
  change: Change,
  cover: string,
  isHidden: (name: string, value: string) => boolean,
): Change {
  const covered = (field: ValueField, name: string, value: string): string =>
    value !== MASK && (field === 'parameters' || isHidden(name, value)) ? cover : value;
  const { name, value } = change as { name?: string; value?: string | null };
  if (change.op === 'set-node-attribute')
    return value ? { ...change, value: covered('attributes', name!, value) } : change;

  const parts = change as Record<string, unknown>;
  const key = HOLDERS.find((holder) => typeof parts[holder] === 'object');
  const holder = parts[key!] as Partial<Record<ValueField, Values>> | undefined;
  const fields = FIELDS.filter((field) => holder?.[field]).map(
    (field) => [field, mapValues(holder![field]!, (text, name) => covered(field, name, text))] as const,
  );
  return fields.length > 0 ? { ...change, [key!]: { ...holder, ...Object.fromEntries(fields) } } : change;
}

/** A change without its secrets, fit for history and logs. */
export function maskChange<Change extends { op: string }>(change: Change): Change {
  return coverChange(change, MASK, isCredential);
}

/** The same for a link, whose reader must not take a new value for one that stays. */
export function withholdChange<Change extends { op: string }>(change: Change): Change {
  return coverChange(change, WITHHELD, isCredential);
}
