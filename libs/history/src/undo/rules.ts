import {
  groupSchema,
  isProxmoxRule,
  listOf,
  ruleSchema,
  type Change,
  type Group,
  type Rule,
} from '@berth/model';
import { isEqual, pickBy } from 'es-toolkit';
import type { z } from 'zod';
import { revert, type UndoContext, type Versions } from './undo-context';

/** The names that the cluster has once the undo has brought nodes and resources back. */
export interface Known {
  nodes: ReadonlySet<string>;
  resources: ReadonlySet<string>;
}

export function undoRules(undo: UndoContext, known: Known): Change[] {
  const { put, removed } = undoDocuments(undo, undo.versions('rules'), ruleSchema, (rule, now) =>
    isProxmoxRule(rule) ? withoutStrangers(undo, rule, now, known) : rule,
  );
  return [
    ...removed.map((id): Change => ({ op: 'delete-rule', id })),
    ...put.map((rule): Change => ({ op: 'put-rule', rule })),
  ];
}

export function undoGroups(undo: UndoContext, known: Known): { edits: Change[]; removals: Change[] } {
  const { put, removed } = undoDocuments(undo, undo.versions('groups'), groupSchema, (group, now) =>
    withoutStrangers(undo, group, now, known),
  );
  return {
    edits: put.map((group) => ({ op: 'put-group', group })),
    removals: removed.map((id) => ({ op: 'delete-group', id })),
  };
}

/** Rules and groups are written whole. */
function undoDocuments<Item extends Rule | Group>(
  undo: UndoContext,
  all: Versions<Item>[],
  schema: z.ZodType<Item>,
  adapt: (item: Item, now: Item | undefined) => Item,
): { put: Item[]; removed: string[] } {
  const [put, removed]: [Item[], string[]] = [[], []];
  for (const versions of all) {
    const { key, before, after, now } = versions;
    const fate = undo.fateOf(versions, Object.keys({ ...before, ...after, ...now }));
    if (fate === 'remove') removed.push(key);
    if (fate === 'remove' || fate === 'leave' || !before) continue;

    const { value = before, clashes } = revert(before, after, now);
    const mergesWell = schema.safeParse(value).success;
    if (clashes.length > 0 || !mergesWell) undo.clashOver(versions, mergesWell ? clashes : ['its content']);
    const item = adapt(mergesWell ? value : before, now);
    if (!schema.safeParse(item).success)
      undo.notes.push(`${key} cannot come back: too little of it is left.`);
    else if (!isEqual(item, now)) put.push(item);
  }
  return { put, removed };
}

interface Naming {
  id: string;
  nodes?: Record<string, number>;
  resources?: string[];
}

/** Proxmox lets a rule keep the unknown names that it has, but not gain one. */
function withoutStrangers<Item extends Naming>(
  undo: UndoContext,
  item: Item,
  now: unknown,
  known: Known,
): Item {
  const { nodes = {}, resources = [] } = (now ?? {}) as Partial<Naming>;
  const kept = new Set([...Object.keys(nodes), ...resources]);
  const strangers = new Set([
    ...Object.keys(item.nodes ?? {}).filter((name) => !known.nodes.has(name) && !kept.has(name)),
    ...(item.resources ?? []).filter((id) => !known.resources.has(id) && !kept.has(id)),
  ]);
  if (strangers.size === 0) return item;
  undo.notes.push(`${item.id} goes without ${listOf([...strangers])}, which the cluster does not have.`);
  return {
    ...item,
    ...(item.nodes && { nodes: pickBy(item.nodes, (_, name) => !strangers.has(name)) }),
    ...(item.resources && { resources: item.resources.filter((id) => !strangers.has(id)) }),
  };
}
