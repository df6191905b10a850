import {
  blankGuest,
  guestSchema,
  newProxmoxResourceSchema,
  PROXMOX_RESOURCE_DEFAULTS,
  proxmoxResourceSettingsSchema,
  Refusal,
  type ChangeOf,
  type Guest,
  type ProxmoxResource,
} from '@berth/model';
import { narrow } from '../../settings';
import type { Draft } from './draft';
import { withoutMember } from './rules';

const CLEARABLE = ['name', 'pool', 'comment', 'group', 'runsOn'] as const;

/** Puts a guest under HA, and creates the guest if the cluster does not have it. */
export function addResource(draft: Draft, change: ChangeOf<'add-resource'>): void {
  const { id, node, ...settings } = narrow(newProxmoxResourceSchema, change.resource, 'Proxmox');
  const guest = draft.resources.find(id) ?? takeGuest(draft, id, node);
  draft.resources.add({ ...guest, ...PROXMOX_RESOURCE_DEFAULTS, status: null });
  setResource(draft, id, settings);
}

function takeGuest({ guests, nodes, resources }: Draft, id: string, node: string | undefined): Guest {
  if (guests.find(id)) {
    const guest = guests.delete(id);
    if (node === undefined || node === guest.node) return guest;
    throw new Refusal('guest-elsewhere', `${id} is on ${guest.node}. Add it without a node, then move it.`);
  }
  if (node === undefined)
    throw new Refusal('node-needed', `The cluster has no guest ${id}. Say which node it is on.`);
  const twin = `${id.startsWith('vm') ? 'ct' : 'vm'}${id.slice(2)}`;
  if (guests.find(twin) ?? resources.find(twin)) {
    throw new Refusal('guest-number-in-use', `${twin} already has that number.`, {}, 'conflict');
  }
  return blankGuest(id, nodes.get(node).name);
}

export function setResource(draft: Draft, id: string, input: unknown): void {
  const settings = narrow(proxmoxResourceSettingsSchema, input, 'Proxmox');
  const before = draft.resources.get(id);
  const merged = { ...before, ...settings };
  for (const key of CLEARABLE) if (merged[key] === null) delete merged[key];
  const after = merged as ProxmoxResource;

  if (after.failback !== before.failback) draft.needFlag(true, 'The failback of a resource');
  if (after.group !== before.group) {
    draft.needFlag(false, 'The group of a resource');
    if (after.group !== undefined) draft.groups.get(after.group);
  }
  draft.resources.put(after.state === 'ignored' ? { ...after, status: null } : after);
}

/** Takes a resource out of HA. As on Proxmox the guest stays, and still loads its node. */
export function deleteResource(
  draft: Draft,
  { resource: id, purge = true }: ChangeOf<'delete-resource'>,
): void {
  draft.guests.put(guestSchema.parse(draft.resources.delete(id)));
  if (!purge) return;
  for (const rule of draft.rules.naming(id)) withoutMember(draft, rule, id);
}
