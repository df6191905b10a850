import {
  itemsOf,
  listOf,
  pacemakerResourceSettingsSchema,
  proxmoxResourceSettingsSchema,
  ruleMembers,
  type Change,
  type ChangeOf,
  type Resource,
} from '@berth/model';
import { isEmptyObject, omit, pick } from 'es-toolkit';
import type { Membership } from '../history.schemas';
import { Members } from './members';
import type { UndoContext, Versions } from './undo-context';

const SETTINGS = {
  proxmox: Object.keys(proxmoxResourceSettingsSchema.shape),
  // History holds no agent parameters, only their masks. The state follows from `meta`.
  pacemaker: Object.keys(omit(pacemakerResourceSettingsSchema.shape, ['parameters', 'state'])),
};

export interface ResourceUndo {
  additions: ChangeOf<'add-resource'>[];
  edits: ChangeOf<'set-resource'>[];
  removals: Change[];
}

export function undoResources(undo: UndoContext, memberships: Membership[]): ResourceUndo {
  const fields = SETTINGS[undo.cluster.manager];
  const guests = new Set(itemsOf(undo.cluster, 'guests').map(({ id }) => id));
  const result: ResourceUndo = { additions: [], edits: [], removals: [] };
  const removed: Versions<Resource>[] = [];

  for (const versions of undo.versions('resources')) {
    const { key: resource, before, now } = versions;
    const fate = undo.fateOf(versions, fields);
    if (fate === 'remove') removed.push(versions);
    // Its group may be going too, and must be empty by then.
    if (fate === 'remove' && now && 'group' in now && undo.diff.groups.some((edit) => !edit.before)) {
      result.edits.push({ op: 'set-resource', resource, settings: { group: null } });
    }
    if (fate === 'restore' && before) restore(undo, before, guests.has(resource), result);
    if (fate === 'edit') {
      const settings = undo.revertedSettings(versions, fields);
      if (!isEmptyObject(settings)) result.edits.push({ op: 'set-resource', resource, settings });
    }
  }
  warnOfLaterRules(undo, removed);
  const members = new Members(undo);
  members.follow([...result.additions, ...result.edits]);
  result.removals = [
    // A template comes before its users, and can go only after them.
    ...members.deleting(removed.map(({ key }) => key).toReversed()),
    ...memberships.flatMap((membership) => members.reordering(membership)),
    ...undoGuests(undo, removed),
  ];
  return result;
}

function restore(undo: UndoContext, resource: Resource, hasGuest: boolean, result: ResourceUndo): void {
  const { id } = resource;
  if ('node' in resource) {
    const { group, failback, node } = resource;
    const settings = omit(pick(resource, SETTINGS.proxmox as 'group'[]), ['group', 'failback' as 'group']);
    result.additions.push({ op: 'add-resource', resource: { id, ...(!hasGuest && { node }), ...settings } });
    const guarded = { ...(group && { group }), ...(!failback && { failback }) };
    if (!isEmptyObject(guarded)) result.edits.push({ op: 'set-resource', resource: id, settings: guarded });
  } else if (resource.kind === 'bundle') {
    undo.notes.push(`${id} is a bundle, which only an import can bring back.`);
  } else {
    const settings = pick(resource, [...SETTINGS.pacemaker, 'template'] as never[]);
    result.additions.push({ op: 'add-resource', resource: { id, kind: resource.kind, ...settings } });
    const lost = Object.keys(resource.parameters);
    if (lost.length > 0)
      undo.notes.push(`History keeps no agent parameters. Set ${listOf(lost)} of ${id} again.`);
    if (resource.blocks?.some(({ values }) => values) || resource.kept)
      undo.notes.push(`${id} comes back without its further XML, which only an import can restore.`);
  }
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

/** On Proxmox a resource leaves a guest behind, and a guest that joins HA becomes a resource. */
function undoGuests(undo: UndoContext, removed: Versions<Resource>[]): Change[] {
  if (undo.cluster.manager !== 'proxmox') return [];
  const guests = undo.versions('guests');
  const wereGuests = new Set(guests.filter(({ before }) => before).map(({ key }) => key));
  const resources = new Set(undo.versions('resources').map(({ key }) => key));
  const plain = guests.filter(({ key }) => !resources.has(key));

  const lost = plain.filter(({ before, after, now }) => before && !after && !now).map(({ key }) => key);
  if (lost.length > 0) undo.notes.push(`Only an import can bring back ${listOf(lost)}, outside HA.`);
  const created = [...removed, ...plain.filter(({ now }) => now)].filter(({ key }) => !wereGuests.has(key));
  return created.map(({ key }) => ({ op: 'delete-guest', id: key }));
}
