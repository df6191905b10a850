import { countOf, itemsOf, keyOf, listOf, ruleMembers } from '@berth/model';
import type { Change, ChangeOf, Cluster, Manager, NodeState, Placement, Resource, Step } from '@berth/model';
import { isEmptyObject, pick, uniq } from 'es-toolkit';
import type { EntryContent } from '../entry-content';
import { PACEMAKER_UNDO } from './pacemaker';
import { PROXMOX_UNDO } from './proxmox';
import { undoGroups, undoRules } from './rules';
import { ofOp, UndoContext, type ManagerUndo, type ResourceUndo, type Versions } from './undo-context';

const MANAGERS: Record<Manager, ManagerUndo> = { proxmox: PROXMOX_UNDO, pacemaker: PACEMAKER_UNDO };

export interface Inverse extends Pick<UndoContext, 'clashes' | 'notes'> {
  steps: Step[];
}

/**
 * The changes that take an entry's edits out of the cluster as it is now, and keep later ones.
 * They restore settings and take back manual moves. Where the rest then runs is the manager's decision.
 */
export function invert(entry: EntryContent, cluster: Cluster): Inverse {
  const [undo, manager] = [new UndoContext(cluster, entry), MANAGERS[cluster.manager]];
  const steps = manager
    .steps(undo, settingsBack(undo, manager))
    .filter(({ length }) => length > 0)
    .map((changes) => ({ changes }));
  return { steps, clashes: undo.clashes, notes: undo.notes };
}

function settingsBack(undo: UndoContext, manager: ManagerUndo): Change[] {
  const { cluster, entry } = undo;
  const nodes = undoNodes(undo, manager);
  const resources = undoResources(undo, manager);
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
  const options = {
    ...entry.diff.options,
    now: cluster.options,
    collection: 'options',
    key: 'options',
  } as const;
  return [
    ...nodes.edits,
    ...resources.additions,
    ...manager.withOptions(undo, edits, undo.revertedSettings(options, manager.settings.options)),
    ...resources.removals,
    ...nodes.removals,
  ];
}

function undoNodes(undo: UndoContext, manager: ManagerUndo): { edits: Change[]; removals: Change[] } {
  const fields = manager.settings.nodes;
  const occupied = manager.occupiedNodes(undo);
  const [edits, removals]: [Change[], Change[]] = [[], []];
  for (const versions of undo.versions('nodes')) {
    const { key: node, before } = versions;
    const fate = undo.fateOf(versions, fields);
    if (fate === 'remove' && occupied.has(node))
      undo.notes.push(`${node} stays, since it holds guests. Move them, then delete it.`);
    else if (fate === 'remove') removals.push({ op: 'delete-node', node });
    if (fate === 'restore' && before) {
      edits.push({ op: 'add-node', node: { name: node, ...pick(before, fields as never[]) } });
      if (before.state !== 'online') edits.push({ op: 'set-node-state', node, state: before.state });
    }
    if (fate === 'edit') {
      const { state, ...settings } = undo.revertedSettings(versions, [...fields, 'state']);
      if (!isEmptyObject(settings)) edits.push({ op: 'set-node', node, settings });
      if (state) edits.push({ op: 'set-node-state', node, state: state as NodeState });
    }
  }
  return { edits, removals };
}

function undoResources(undo: UndoContext, manager: ManagerUndo): ResourceUndo & { removals: Change[] } {
  const fields = manager.settings.resources;
  const result: ResourceUndo = { additions: [], edits: [] };
  const added: Versions<Resource>[] = [];
  for (const versions of undo.versions('resources')) {
    const fate = undo.fateOf(versions, fields);
    if (fate === 'remove') added.push(versions);
    if (fate === 'restore') manager.restore(undo, versions.before!, result);
    if (fate === 'edit') {
      const settings = undo.revertedSettings(versions, fields);
      if (!isEmptyObject(settings))
        result.edits.push({ op: 'set-resource', resource: versions.key, settings });
    }
  }
  warnOfLaterRules(undo, added);
  return { ...result, removals: manager.remove(undo, added, result) };
}

function warnOfLaterRules(undo: UndoContext, removed: Versions<Resource>[]): void {
  const ids = new Set(removed.map(({ key }) => key));
  const ownRules = new Set(undo.versions('rules').map(({ key }) => key));
  for (const rule of undo.cluster.rules) {
    const members = ownRules.has(rule.id) ? [] : ruleMembers(rule).filter((id) => ids.has(id));
    if (members.length === 0) continue;
    const message = `${rule.id} names ${listOf(members)}, which undoing deletes.`;
    undo.clash({ collection: 'rules', key: rule.id }, message);
  }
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

/** An import or a sync only finds where things are, so undoing it moves nothing back. Takes the state after the undo. */
export function notMovedBack(
  { moves, diff }: EntryContent,
  cluster: Cluster,
  placement: Placement,
): string[] {
  const guests = new Map(itemsOf(cluster, 'guests').map(({ id, node }) => [id, [node]]));
  const found = [
    ...moves.filter(({ action }) => action === 'observed'),
    ...diff.guests.flatMap(({ before, after }) =>
      before && after && before.node !== after.node ? { resource: before.id, from: before.node } : [],
    ),
  ];
  const away = found.filter(
    ({ resource, from }) => (placement[resource]?.nodes ?? guests.get(resource))?.includes(from) === false,
  );
  const ids = uniq(away.map(({ resource }) => resource));
  if (ids.length === 0) return [];
  const count = `${ids.length} of ${countOf(Object.keys(placement).length + guests.size, 'resource')}`;
  return [
    `Undoing restores settings, not places: ${count} will not be back on their earlier nodes (${listOf(ids)}). Move them by hand.`,
  ];
}
