import {
  changedSecrets,
  listOf,
  MASK,
  pacemakerNodeSettingsSchema,
  pacemakerOptionSettingsSchema,
  pacemakerResourceSettingsSchema,
  type Change,
  type ChangeOf,
  type Edit,
  type PacemakerResource,
} from '@berth/model';
import { difference, intersection, isEqual, isPlainObject, mapValues, omit, pick, xor } from 'es-toolkit';
import type { Membership } from '../schema';
import { memberIds } from '../entry-content';
import { setOptions, type ManagerUndo, type ResourceUndo, type UndoContext } from './undo-context';

// History holds no agent parameters, only their masks. The state follows from `meta`.
const RESOURCE_SETTINGS = Object.keys(omit(pacemakerResourceSettingsSchema.shape, ['parameters', 'state']));

/** A manual move is a rule here, and is undone as one. */
export const PACEMAKER_UNDO: ManagerUndo = {
  settings: {
    options: Object.keys(pacemakerOptionSettingsSchema.shape),
    nodes: Object.keys(pacemakerNodeSettingsSchema.shape),
    resources: RESOURCE_SETTINGS,
  },
  occupiedNodes: () => new Set(),
  restore,

  remove(undo, added, { additions, edits }) {
    const members = new Members(undo);
    members.follow([...additions, ...edits]);
    return [
      // A template comes before its users, and can go only after them.
      ...members.deleting(added.map(({ key }) => key).toReversed()),
      ...undo.entry.memberships.flatMap((membership) => members.reordering(membership)),
    ];
  },

  // The options hold the tags, which a rule can name.
  withOptions: (_, edits, options) => [...setOptions(options), ...edits],

  steps(undo, changes) {
    noteReplacedSecrets(undo);
    return [withoutLostSecrets(undo, changes)];
  },
};

function restore(undo: UndoContext, resource: PacemakerResource, { additions }: ResourceUndo): void {
  const { id, kind } = resource;
  if (kind === 'bundle')
    return void undo.notes.push(`${id} is a bundle, which only an import can bring back.`);
  const settings = pick(resource, [...RESOURCE_SETTINGS, 'template'] as never[]);
  additions.push({ op: 'add-resource', resource: { id, kind, ...settings } });
  const lost = Object.keys(resource.parameters);
  if (lost.length > 0)
    undo.notes.push(`History keeps no agent parameters. Set ${listOf(lost)} of ${id} again.`);
  if (resource.blocks?.some(({ values }) => values) || resource.kept)
    undo.notes.push(`${id} comes back without its further XML, which only an import can restore.`);
}

function noteReplacedSecrets(undo: UndoContext): void {
  const options = { ...undo.entry.diff.options, key: 'the options' };
  const items: (Edit<Partial<PacemakerResource>> & { key: string })[] = [
    ...undo.versions('nodes'),
    ...undo.versions('resources'),
    options,
  ] as never;
  for (const { key, before, after } of items) {
    if (!before || !after) continue;
    const parameters = xor(Object.keys(before.parameters ?? {}), Object.keys(after.parameters ?? {}));
    const names = [
      ...changedSecrets(before, after).map((label) => label.replace(/^\w+\./, '')),
      ...parameters,
    ];
    if (names.length > 0)
      undo.notes.push(
        `History keeps no hidden values, so undoing leaves ${listOf(names)} of ${key} unchanged.`,
      );
  }
}

/** A mask keeps a hidden value that is stored. It cannot bring back one that is gone. */
function withoutLostSecrets(undo: UndoContext, changes: Change[]): Change[] {
  const now = (collection: 'nodes' | 'resources'): Map<string, object | undefined> =>
    new Map(undo.versions(collection).map(({ key, now }) => [key, now]));
  const [nodes, resources] = [now('nodes'), now('resources')];
  const clean = <Settings extends object>(
    owner: string,
    settings: Settings,
    present: object = {},
  ): Settings =>
    mapValues(settings, (values, field) => {
      if (!isPlainObject(values)) return values;
      const stored = (present as Partial<Record<keyof Settings, Record<string, unknown>>>)[field];
      const lost = Object.keys(values).filter((name) => values[name] === MASK && stored?.[name] !== MASK);
      if (lost.length > 0)
        undo.notes.push(`History keeps no hidden values. Set ${listOf(lost)} of ${owner} again.`);
      return { ...omit(values, lost), ...pick(stored ?? {}, lost) };
    }) as Settings;
  return changes.map((change) => {
    switch (change.op) {
      case 'add-node':
        return { ...change, node: clean(change.node.name, change.node) };
      case 'set-node':
        return { ...change, settings: clean(change.node, change.settings, nodes.get(change.node)) };
      case 'add-resource':
        return { ...change, resource: clean(change.resource.id, change.resource) };
      case 'set-resource':
        return {
          ...change,
          settings: clean(change.resource, change.settings, resources.get(change.resource)),
        };
      case 'set-options':
        return { ...change, options: clean('the options', change.options, undo.cluster.options) };
      default:
        return change;
    }
  });
}

const join = (resource: string, parent: string | null): ChangeOf<'set-resource'> => ({
  op: 'set-resource',
  resource,
  settings: { parent },
});

/** Follows Pacemaker's groups and clones through an undo. A resource that joins one becomes its last member. */
class Members {
  private readonly lists: Map<string, string[]>;
  private readonly parents: Map<string, string>;

  constructor(private readonly undo: UndoContext) {
    this.lists = memberIds(undo.cluster);
    this.parents = new Map([...this.lists].flatMap(([parent, ids]) => ids.map((id) => [id, parent])));
  }

  follow(changes: Change[]): void {
    for (const change of changes) {
      if (change.op === 'add-resource' && 'parent' in change.resource) {
        this.move(change.resource.id, change.resource.parent);
      }
      if (change.op === 'set-resource' && 'parent' in change.settings) {
        this.move(change.resource, change.settings.parent);
      }
    }
  }

  /** A holder takes its members with it, and goes with the last of them. So what should stay is parted from what goes. */
  deleting(ids: string[]): Change[] {
    const doomed = new Set(ids);
    const staying = (holder: string): string[] => this.of(holder).filter((id) => !doomed.has(id));
    const rescues = ids.flatMap((key) => {
      const members = staying(key);
      const message = `${listOf(members)} joined ${key} since. Undoing deletes ${key}, and keeps its members.`;
      if (members.length > 0) this.undo.clash({ collection: 'resources', key }, message);
      return members.map((id) => join(id, null));
    });
    const deletions = ids.flatMap((resource): Change[] => {
      const parent = this.parents.get(resource);
      if (parent !== undefined && doomed.has(parent)) return [];
      const isLast = parent !== undefined && staying(parent).length === 0;
      return [...(isLast ? [join(resource, null)] : []), { op: 'delete-resource', resource }];
    });
    this.follow(rescues);
    for (const id of ids) this.move(id, null);
    return [...rescues, ...deletions];
  }

  /** Puts the former members back in their order, ahead of those that joined since. */
  reordering({ parent, before, after }: Membership): Change[] {
    const members = this.of(parent);
    const keptTheirOrder = isEqual(intersection(before, after), intersection(after, before));
    if (keptTheirOrder && difference(before, after).length === 0) return [];
    const wanted = [...intersection(before, members), ...difference(members, before)];
    let settled = 0;
    for (const id of members) if (id === wanted[settled]) settled++;
    return wanted.slice(settled).flatMap((id) => [join(id, null), join(id, parent)]);
  }

  private of(parent: string): string[] {
    return this.lists.get(parent) ?? [];
  }

  private move(id: string, parent: string | null | undefined): void {
    const old = this.parents.get(id);
    if (old !== undefined) this.lists.set(old, difference(this.of(old), [id]));
    this.parents.delete(id);
    if (!parent) return;
    this.lists.set(parent, [...this.of(parent), id]);
    this.parents.set(id, parent);
  }
}
