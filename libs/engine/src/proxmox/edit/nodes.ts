import {
  blankProxmoxNode,
  listOf,
  proxmoxNodeNameSchema,
  proxmoxNodeSettingsSchema,
  Refusal,
  type ChangeOf,
} from '@berth/model';
import { narrow, withEntry } from '../../settings';
import type { Draft } from './draft';

export function addNode(draft: Draft, { node: { name, ...settings } }: ChangeOf<'add-node'>): void {
  draft.nodes.add(blankProxmoxNode(narrow(proxmoxNodeNameSchema, name, 'Proxmox')));
  setNode(draft, name, settings);
}

export function setNode({ nodes }: Draft, name: string, settings: unknown): void {
  nodes.put({ ...nodes.get(name), ...narrow(proxmoxNodeSettingsSchema, settings, 'Proxmox') });
}

export function setNodeState({ nodes }: Draft, { node: name, state }: ChangeOf<'set-node-state'>): void {
  const node = nodes.get(name);
  nodes.put({ ...node, state, fenced: node.fenced && state === 'offline' });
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
