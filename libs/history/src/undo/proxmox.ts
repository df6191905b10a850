import {
  listOf,
  proxmoxNodeSettingsSchema,
  proxmoxOptionSettingsSchema,
  proxmoxResourceSettingsSchema,
  type Change,
  type ProxmoxCluster,
  type ProxmoxResource,
  type Resource,
} from '@berth/model';
import { isEmptyObject, isEqual, omit, pick, uniq } from 'es-toolkit';
import { HARDWARE } from '../entry-content';
import {
  setOptions,
  type ManagerUndo,
  type ResourceUndo,
  type UndoContext,
  type Versions,
} from './undo-context';

type Undo = UndoContext<ProxmoxCluster>;

const FLAG = 'use-location-rules';
const RESOURCE_SETTINGS = Object.keys(proxmoxResourceSettingsSchema.shape);

export const PROXMOX_UNDO: ManagerUndo = {
  settings: {
    options: Object.keys(proxmoxOptionSettingsSchema.shape),
    nodes: Object.keys(proxmoxNodeSettingsSchema.shape),
    resources: RESOURCE_SETTINGS,
  },
  occupiedNodes,
  restore,

  remove(undo: Undo, added, { edits }) {
    // Their groups may be going too, and must be empty by then.
    if (undo.entry.diff.groups.some(({ before }) => !before)) {
      for (const { key: resource, now } of added)
        if (now && 'group' in now) edits.push({ op: 'set-resource', resource, settings: { group: null } });
    }
    const deletions = added.map(({ key }): Change => ({ op: 'delete-resource', resource: key }));
    return [...deletions.toReversed(), ...undoGuests(undo, added)];
  },

  withOptions: orderAroundFlag,

  // A guest moves only once its node and its rules are back.
  steps(undo: Undo, changes) {
    noteHardware(undo);
    return [changes, [...movesBack(undo), ...guestStatesBack(undo)]];
  },
};

function occupiedNodes(undo: Undo): Set<string> {
  const edited = [...undo.versions('resources'), ...undo.versions('guests')];
  const existed = new Set(edited.filter(({ before }) => before).map(({ key }) => key));
  const created = new Set(edited.map(({ key }) => key).filter((key) => !existed.has(key)));
  const staying = [...undo.cluster.resources, ...undo.cluster.guests].filter(({ id }) => !created.has(id));
  return new Set(staying.map(({ node }) => node));
}

function restore({ cluster }: Undo, resource: ProxmoxResource, { additions, edits }: ResourceUndo): void {
  const { id, group, failback, node } = resource;
  const settings = omit(pick(resource, RESOURCE_SETTINGS as 'group'[]), ['group', 'failback' as 'group']);
  const hasGuest = cluster.guests.some((guest) => guest.id === id);
  additions.push({ op: 'add-resource', resource: { id, ...(!hasGuest && { node }), ...settings } });
  const guarded = { ...(group && { group }), ...(!failback && { failback }) };
  if (!isEmptyObject(guarded)) edits.push({ op: 'set-resource', resource: id, settings: guarded });
}

/** A resource leaves a guest behind, and a guest that joins HA becomes a resource. */
function undoGuests(undo: Undo, removed: Versions<Resource>[]): Change[] {
  const guests = undo.versions('guests');
  const wereGuests = new Set(guests.filter(({ before }) => before).map(({ key }) => key));
  const resources = new Set(undo.versions('resources').map(({ key }) => key));
  const plain = guests.filter(({ key }) => !resources.has(key));

  const lost = plain.filter(({ before, after, now }) => before && !after && !now).map(({ key }) => key);
  if (lost.length > 0) undo.notes.push(`Only an import can bring back ${listOf(lost)}, outside HA.`);
  const created = [...removed, ...plain.filter(({ now }) => now)].filter(({ key }) => !wereGuests.has(key));
  return created.map(({ key }) => ({ op: 'delete-guest', id: key }));
}

function movesBack(undo: Undo): Change[] {
  const back = (collection: 'resources' | 'guests', asked: string[]): { id: string; node: string }[] => {
    const versions = new Map(undo.versions(collection).map((item) => [item.key, item]));
    return uniq(asked).flatMap((id) => {
      const item = versions.get(id) as Versions<{ node: string }> | undefined;
      if (!item?.before || !item.after || !item.now) return [];
      const [from, to, now] = [item.before.node, item.after.node, item.now.node];
      if (from === to || now === from) return [];
      if (now !== to) undo.clash(item, `${id} has moved again since, to ${now}.`);
      return [{ id, node: from }];
    });
  };
  const resources = back(
    'resources',
    undo.sent('move-resource').map(({ resource }) => resource),
  );
  const guests = back(
    'guests',
    undo.sent('move-guest').map(({ id }) => id),
  );
  return [
    ...resources.map(({ id, node }): Change => ({ op: 'move-resource', resource: id, node })),
    ...guests.map((move): Change => ({ op: 'move-guest', ...move })),
  ];
}

function guestStatesBack(undo: Undo): Change[] {
  const asked = new Set(undo.sent('set-guest-state').map(({ id }) => id));
  return undo.versions('guests').flatMap(({ key: id, before, now }): Change[] => {
    if (!asked.has(id) || !before || !now || before.running === now.running) return [];
    return [{ op: 'set-guest-state', id, state: before.running ? 'started' : 'stopped' }];
  });
}

function noteHardware(undo: Undo): void {
  const hardwareOf = (item: Record<string, unknown> = {}): object => pick(item, HARDWARE);
  const guests = new Set([...undo.cluster.resources, ...undo.cluster.guests].map(({ id }) => id));
  const items = [...undo.versions('nodes'), ...undo.versions('resources'), ...undo.versions('guests')];
  const names = items
    .filter(({ key, before, after }) => before && (after || !guests.has(key)))
    .filter(({ before, after }) => !isEqual(hardwareOf(before), hardwareOf(after)))
    .map(({ key }) => key);
  if (names.length > 0)
    undo.notes.push(`Only an import can bring back the earlier hardware of ${listOf(names)}.`);
  if (undo.entry.diff.infrastructure)
    undo.notes.push('Only an import can bring back the earlier storage, mappings, networks and Ceph.');
}

/**
 * Proxmox allows some edits only with `use-location-rules` on, and others only with it off. This puts those
 * that it forbids now behind a switch of the flag, and then leaves the flag as `options` or the cluster has it.
 */
function orderAroundFlag({ cluster }: Undo, edits: Change[], options: Record<string, unknown>): Change[] {
  const flag = cluster.options[FLAG];
  const locationRules = new Set(cluster.rules.filter(({ type }) => type === 'location').map(({ id }) => id));
  const isForbidden = (change: Change): boolean => flagNeededBy(change, locationRules) === !flag;
  const parts = edits.flatMap(splitGuardedSettings);
  const forbidden = parts.filter(isForbidden);
  if (forbidden.length === 0) return [...edits, ...setOptions(options)];
  return [
    ...parts.filter((change) => !isForbidden(change)),
    ...setOptions({ [FLAG]: !flag }),
    ...forbidden,
    ...setOptions(FLAG in options ? omit(options, [FLAG]) : { ...options, [FLAG]: flag }),
  ];
}

function flagNeededBy(change: Change, locationRules: ReadonlySet<string>): boolean | undefined {
  switch (change.op) {
    case 'put-group':
    case 'delete-group':
      return false;
    case 'put-rule':
      return change.rule.type === 'location' || locationRules.has(change.rule.id) || undefined;
    case 'delete-rule':
      return locationRules.has(change.id) || undefined;
    case 'set-resource':
      return 'group' in change.settings ? false : 'failback' in change.settings || undefined;
    default:
      return undefined;
  }
}

/** `group` and `failback` need opposite values of the flag. */
function splitGuardedSettings(change: Change): Change[] {
  if (change.op !== 'set-resource') return [change];
  return [
    omit(change.settings, ['group', 'failback']),
    pick(change.settings, ['group']),
    pick(change.settings, ['failback']),
  ]
    .filter((settings) => !isEmptyObject(settings))
    .map((settings) => ({ ...change, settings }));
}
