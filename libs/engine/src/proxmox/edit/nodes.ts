import {
  blankProxmoxNode,
  listOf,
  proxmoxNodeNameSchema,
  proxmoxNodeSettingsSchema,
  Refusal,
  type ChangeOf,
  type ProxmoxNode,
} from '@berth/model';
import { omit } from 'es-toolkit';
import { narrow, withEntry } from '../../settings';
import type { Draft } from './draft';

export function addNode(draft: Draft, { node: { name, ...settings } }: ChangeOf<'add-node'>): void {
  draft.nodes.add(blankProxmoxNode(narrow(proxmoxNodeNameSchema, name, 'Proxmox')));
  setNode(draft, name, settings);
}

export function setNode({ nodes }: Draft, name: string, settings: unknown): void {
  nodes.put({ ...nodes.get(name), ...narrow(proxmoxNodeSettingsSchema, settings, 'Proxmox') });
}

export function setNodeState(draft: Draft, { node: name, state }: ChangeOf<'set-node-state'>): void {
  const node = draft.nodes.get(name);
  if (state === 'offline') return goOffline(draft, node, lastModeOf(draft, node));
  const isDisarmed = draft.base.options.disarm !== 'off' && draft.options.disarm !== 'off';
  const isStopped = node.localManagerStopped && node.state === 'online';
  if (state === 'maintenance' && node.state !== state && (isDisarmed || isStopped)) {
    const cause = isDisarmed ? 'HA is disarmed' : 'its local manager is stopped';
    draft.ignoredEdits.push({
      code: 'maintenance-ignored',
      message: `${name} cannot enter maintenance while ${cause}.`,
    });
    return;
  }
  draft.nodes.put({
    ...omit(node, ['lastMode', 'localManagerStopped', 'shuttingDown']),
    state,
    fenced: false,
  });
}

export function shutDownNode(draft: Draft, { node: name, reboot }: ChangeOf<'shut-down-node'>): void {
  const node = draft.nodes.get(name);
  const policy = draft.options['shutdown-policy'];
  if (node.state === 'offline' || node.localManagerStopped) return goOffline(draft, node, node.lastMode);
  if (policy === 'migrate') return draft.nodes.put({ ...node, state: 'maintenance', shuttingDown: true });
  // Maintenance mode outlasts a shutdown, whatever the policy.
  if (node.state === 'maintenance') return goOffline(draft, node, 'maintenance');
  const freezes = policy === 'freeze' || (policy === 'conditional' && reboot);
  goOffline(draft, node, freezes ? 'restart' : lastModeOf(draft, node));
}

/** What the manager goes on reading from a node that has failed. */
function lastModeOf({ base }: Draft, node: ProxmoxNode): ProxmoxNode['lastMode'] {
  if (node.state === 'offline' || node.localManagerStopped) return node.lastMode;
  return base.options.disarm === 'off' ? undefined : 'disarm';
}

function goOffline({ nodes }: Draft, node: ProxmoxNode, lastMode: ProxmoxNode['lastMode']): void {
  nodes.put({ ...omit(node, ['shuttingDown']), state: 'offline', ...(lastMode && { lastMode }) });
}

export function setNodeAttribute({ nodes }: Draft, change: ChangeOf<'set-node-attribute'>): void {
  const node = nodes.get(change.node);
  nodes.put({ ...node, attributes: withEntry(node.attributes, change.name, change.value) });
}

/** Rules and groups go on naming the node, as they do on Proxmox. */
export function deleteNode({ nodes, resources, guests }: Draft, name: string): void {
  nodes.delete(name);
  const held = [
    ...resources.toArray().filter(({ node, status }) => node === name || status?.target === name),
    ...guests.toArray().filter(({ node }) => node === name),
  ].map(({ id }) => id);
  if (held.length > 0) {
    throw new Refusal('node-in-use', `${name} still holds ${listOf(held)}. Move or delete them first.`);
  }
}
