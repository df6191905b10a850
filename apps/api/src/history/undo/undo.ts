import {
  itemsOf,
  keyOf,
  listOf,
  pacemakerOptionSettingsSchema,
  proxmoxOptionSettingsSchema,
  type Change,
  type ChangeOf,
  type Cluster,
  type Step,
} from '@berth/model';
import { isEmptyObject, uniq, uniqBy } from 'es-toolkit';
import type { EntryContent } from '../entry-content';
import { orderAroundFlag } from './flag-order';
import { undoNodes } from './nodes';
import { undoResources } from './resources';
import { undoGroups, undoRules } from './rules';
import { UndoContext } from './undo-context';

const OPTIONS = {
  proxmox: Object.keys(proxmoxOptionSettingsSchema.shape),
  pacemaker: Object.keys(pacemakerOptionSettingsSchema.shape),
};

export interface Inverse extends Pick<UndoContext, 'clashes' | 'notes'> {
  steps: Step[];
}

const changesIn = (steps: Step[]): Change[] => steps.flatMap(({ changes }) => changes);

const ofOp = <Op extends Change['op']>(changes: Change[], op: Op): ChangeOf<Op>[] =>
  changes.filter((change): change is ChangeOf<Op> => change.op === op);

/**
 * The changes that take an entry's edits out of the cluster as it is now, and keep later ones.
 * They restore settings and take back manual moves. Where the rest then runs is the manager's decision.
 */
export function invert(entry: EntryContent, cluster: Cluster): Inverse {
  const undo = new UndoContext(cluster, entry.diff);
  const changes = settingsBack(undo, entry);
  noteParameters(undo, entry);
  // A resource moves only once its node and its rules are back.
  const steps = [changes, movesBack(undo, entry)]
    .filter(({ length }) => length > 0)
    .map((changes) => ({ changes }));
  return { steps, clashes: undo.clashes, notes: undo.notes };
}

function settingsBack(undo: UndoContext, { memberships }: EntryContent): Change[] {
  const { cluster } = undo;
  const nodes = undoNodes(undo);
  const resources = undoResources(undo, memberships);
  const known = {
    nodes: new Set([
      ...cluster.nodes.map(keyOf),
      ...ofOp(nodes.edits, 'add-node').map(({ node }) => node.name),
    ]),
    resources: new Set([
      ...cluster.resources.map(keyOf),
      ...resources.additions.map(({ resource }) => resource.id),
    ]),
  };
  const groups = undoGroups(undo, known);

  const edits = [
    ...groups.edits,
    ...withKnownGroups(undo, resources.edits, groups.edits),
    ...undoRules(undo, known),
    ...groups.removals,
  ];
  return [
    ...nodes.edits,
    ...resources.additions,
    ...orderAroundFlag(cluster, edits, optionsBack(undo)),
    ...resources.removals,
    ...nodes.removals,
  ];
}

function withKnownGroups(
  undo: UndoContext,
  edits: ChangeOf<'set-resource'>[],
  groupEdits: Change[],
): Change[] {
  const groups = [
    ...itemsOf(undo.cluster, 'groups'),
    ...ofOp(groupEdits, 'put-group').map(({ group }) => group),
  ];
  const known = new Set(groups.map(keyOf));
  return edits.flatMap((edit) => {
    const { group, ...settings } = edit.settings;
    if (!group || known.has(group)) return [edit];
    undo.notes.push(`${edit.resource} cannot rejoin the group ${group}, which the cluster does not have.`);
    return isEmptyObject(settings) ? [] : [{ ...edit, settings }];
  });
}

function optionsBack(undo: UndoContext): Record<string, unknown> {
  const { diff, cluster } = undo;
  const versions = { ...diff.options, now: cluster.options, collection: 'options', key: 'options' } as const;
  return undo.revertedSettings(versions, OPTIONS[cluster.manager]);
}

/** On Pacemaker a manual move is a rule, and is undone as one. */
function movesBack(undo: UndoContext, { steps, moves }: EntryContent): Change[] {
  if (undo.cluster.manager !== 'proxmox') return [];
  const asked = new Set(ofOp(changesIn(steps), 'move-resource').map(({ resource }) => resource));
  const versions = new Map(undo.versions('resources').map((item) => [item.key, item]));
  return uniqBy(moves, ({ resource }) => resource).flatMap(({ resource, from }): Change[] => {
    const item = versions.get(resource);
    const [left, now] = [item?.after, item?.now].map(
      (version) => version && 'node' in version && version.node,
    );
    if (!asked.has(resource) || !item?.before || !now || now === from) return [];
    if (now !== left) undo.clash(item, `${resource} has moved again since, to ${now}.`);
    return [{ op: 'move-resource', resource, node: from }];
  });
}

function noteParameters(undo: UndoContext, { steps }: EntryContent): void {
  const edits = ofOp(changesIn(steps), 'set-resource').filter(({ settings }) => settings.parameters);
  const ids = edits.map(({ resource }) => resource);
  if (ids.length > 0)
    undo.notes.push(`History keeps no agent parameters, so those of ${listOf(uniq(ids))} stay as they are.`);
}
