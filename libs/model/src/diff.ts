import { isEqual } from 'es-toolkit';
import { z } from 'zod';
import {
  nodeSchema,
  optionsSchema,
  resourceSchema,
  ruleSchema,
  type Cluster,
  type Resource,
} from './cluster';
import { groupSchema, guestSchema, infrastructureSchema, type Infrastructure } from './proxmox';

export interface Edit<Item> {
  before?: Item;
  after?: Item;
}

function editSchema<Item>(item: z.ZodType<Item>): z.ZodType<Edit<Item>> {
  return z.object({ before: item.optional(), after: item.optional() });
}

/** The items that differ between two states of a cluster. One without `before` is new; without `after`, gone. */
export const diffSchema = z
  .object({
    options: editSchema(optionsSchema).optional(),
    infrastructure: editSchema(infrastructureSchema).optional(),
    nodes: z.array(editSchema(nodeSchema)),
    resources: z.array(editSchema(resourceSchema)),
    rules: z.array(editSchema(ruleSchema)),
    groups: z.array(editSchema(groupSchema)),
    guests: z.array(editSchema(guestSchema)),
    memberOrders: z
      .array(z.object({ parent: z.string(), before: z.array(z.string()), after: z.array(z.string()) }))
      .optional()
      .describe('The Pacemaker groups whose members, or their order, changed.'),
  })
  .meta({ id: 'Diff' });
export type Diff = z.infer<typeof diffSchema>;

type MemberOrder = NonNullable<Diff['memberOrders']>[number];

export const COLLECTIONS = ['nodes', 'resources', 'rules', 'groups', 'guests'] as const;
export type Collection = (typeof COLLECTIONS)[number];
export type ItemOf<C extends Collection> = NonNullable<Diff[C][number]['after']>;

export function itemsOf<C extends Collection>(cluster: Cluster, collection: C): readonly ItemOf<C>[] {
  return (cluster as Partial<Record<Collection, ItemOf<C>[]>>)[collection] ?? [];
}

export function keyOf(item: ItemOf<Collection>): string {
  return 'id' in item ? item.id : item.name;
}

const infrastructureOf = (cluster: Cluster): Infrastructure | undefined =>
  'infrastructure' in cluster ? cluster.infrastructure : undefined;

/** Where the two are known to share every equal item, `Object.is` is a far quicker `isSame`. */
export function diffClusters(before: Cluster, after: Cluster, isSame = isEqual): Diff {
  const edits = <C extends Collection>(name: C): Edit<ItemOf<C>>[] =>
    diffItems(itemsOf(before, name), itemsOf(after, name), isSame);
  const memberOrders = diffMemberOrders(before, after);
  return {
    ...(!isEqual(before.options, after.options) && {
      options: { before: before.options, after: after.options },
    }),
    ...(!isEqual(infrastructureOf(before), infrastructureOf(after)) && {
      infrastructure: { before: infrastructureOf(before), after: infrastructureOf(after) },
    }),
    nodes: edits('nodes'),
    resources: edits('resources'),
    rules: edits('rules'),
    groups: edits('groups'),
    guests: edits('guests'),
    ...(memberOrders.length > 0 && { memberOrders }),
  };
}

const parentOf = (resource: Resource): string | undefined =>
  'parent' in resource ? resource.parent : undefined;

/** A group starts its members in their order in the list, which no single item tells. */
function diffMemberOrders({ resources: before }: Cluster, { resources: after }: Cluster): MemberOrder[] {
  const isInPlace = (resource: Resource, index: number): boolean =>
    resource === after[index] ||
    (resource.id === after[index]!.id && parentOf(resource) === parentOf(after[index]!));
  if (before === after || (before.length === after.length && before.every(isInPlace))) return [];
  const [old, present] = [membersOfGroups(before), membersOfGroups(after)];
  return Array.from(present, ([parent, ids]) => ({
    parent,
    before: old.get(parent) ?? [],
    after: ids,
  })).filter(({ before, after }) => !isEqual(before, after));
}

function membersOfGroups(resources: readonly Resource[]): Map<string, string[]> {
  const members = new Map<string, string[]>();
  for (const { id, kind } of resources) if (kind === 'group') members.set(id, []);
  for (const resource of resources) members.get(parentOf(resource) ?? '')?.push(resource.id);
  return members;
}

/** Each group's members keep their places in the list, and take them in the new order. */
function inMemberOrder(resources: readonly Resource[], orders: MemberOrder[]): Resource[] {
  const byId = new Map(resources.map((resource) => [resource.id, resource]));
  const waiting = new Map(orders.map(({ parent, after }) => [parent, after.toReversed()]));
  return resources.map(
    (resource) => byId.get(waiting.get(parentOf(resource) ?? '')?.pop() ?? '') ?? resource,
  );
}

/** The cluster that a diff leads to. New items go last. */
export function patchCluster<C extends Cluster>(cluster: C, diff: Diff): C {
  const patched = COLLECTIONS.filter((name) => diff[name].length > 0).map(
    (name) => [name, patchItems<ItemOf<Collection>>(itemsOf(cluster, name), diff[name])] as const,
  );
  const next = {
    ...cluster,
    options: diff.options?.after ?? cluster.options,
    ...(diff.infrastructure && { infrastructure: diff.infrastructure.after }),
    ...Object.fromEntries(patched),
  };
  return diff.memberOrders ? { ...next, resources: inMemberOrder(next.resources, diff.memberOrders) } : next;
}

function patchItems<Item extends ItemOf<Collection>>(items: readonly Item[], edits: Edit<Item>[]): Item[] {
  const pending = new Map(edits.map((edit) => [keyOf((edit.after ?? edit.before)!), edit]));
  const patched: Item[] = [];
  for (const item of items) {
    const edit = pending.get(keyOf(item));
    if (edit) pending.delete(keyOf(item));
    const kept = edit ? edit.after : item;
    if (kept) patched.push(kept);
  }
  for (const { after } of pending.values()) if (after) patched.push(after);
  return patched;
}

function diffItems<Item extends ItemOf<Collection>>(
  before: readonly Item[],
  after: readonly Item[],
  isSame: typeof isEqual,
): Edit<Item>[] {
  if (before === after) return [];
  // Most items are the same object at the same place, and need no lookup.
  const unmatched = new Map(before.filter((item, i) => item !== after[i]).map((item) => [keyOf(item), item]));
  const edits: Edit<Item>[] = [];
  for (const item of after.filter((item, i) => item !== before[i])) {
    const old = unmatched.get(keyOf(item));
    unmatched.delete(keyOf(item));
    if (!old) edits.push({ after: item });
    else if (!isSame(old, item)) edits.push({ before: old, after: item });
  }
  return [...edits, ...Array.from(unmatched.values(), (item) => ({ before: item }))];
}
