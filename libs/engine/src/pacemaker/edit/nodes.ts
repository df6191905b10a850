import {
  freshStatus,
  nodeOwner,
  pacemakerNodeSettingsSchema,
  pacemakerNodeState,
  Refusal,
  type ChangeOf,
  type PacemakerNode,
} from '@berth/model';
import { narrow, withEntry } from '../../settings';
import type { Draft } from './draft';
import { requireAmounts, withValues } from './values';

export function addNode(draft: Draft, { node: { name, ...settings } }: ChangeOf<'add-node'>): void {
  if (!/^[\w][\w.-]*$/.test(name)) throw new Refusal('invalid-name', `"${name}" is not a host name.`);
  const nodes = draft.nodes.toArray();
  const cibId = String(Math.max(0, ...nodes.map((node) => Number(node.cibId) || 0)) + 1);
  const status = freshStatus(nextRank(draft), true);
  draft.nodes.add({ name, cibId, state: 'online', votes: 1, attributes: {}, utilization: {}, status });
  draft.membershipChanged = true;
  setNode(draft, name, settings);
}

export function setNode(draft: Draft, name: string, input: unknown): void {
  const settings = narrow(pacemakerNodeSettingsSchema, input, 'Pacemaker');
  let node = draft.nodes.get(name);
  requireAmounts(settings.utilization);
  for (const field of ['attributes', 'utilization'] as const) {
    const values = settings[field];
    if (values) node = withValues(draft, nodeOwner(name), node, field, values);
  }
  draft.membershipChanged ||= settings.votes !== undefined && settings.votes !== node.votes;
  put(draft, { ...node, votes: settings.votes ?? node.votes });
}

/** It sets the permanent attribute, and deletes a transient one that would hide it. */
export function setNodeAttribute(draft: Draft, name: string, attribute: string, value: string | null): void {
  setNode(draft, name, { attributes: withEntry(draft.nodes.get(name).attributes, attribute, value) });
  setTransientAttribute(draft, name, attribute, null);
}

export function setTransientAttribute(
  draft: Draft,
  name: string,
  attribute: string,
  value: string | null,
): void {
  const node = draft.nodes.get(name);
  const { status } = node;
  if (status)
    put(draft, {
      ...node,
      status: { ...status, attributes: withEntry(status.attributes, attribute, value) },
    });
}

export function setNodeState(draft: Draft, { node: name, state }: ChangeOf<'set-node-state'>): void {
  const node = draft.nodes.get(name);
  const { status } = node;
  const isUp = state !== 'offline';
  const hasJoined =
    status?.member && status.alive && status.join === 'member' && status.expected === 'member';
  if (!isUp || !hasJoined) {
    const rank = status?.rank ?? nextRank(draft);
    const keepsState = isUp && node.state !== 'offline';
    put(draft, {
      ...node,
      status: keepsState ? { ...status!, join: 'member', expected: 'member' } : freshStatus(rank, isUp),
    });
    if (!keepsState) draft.forgotten.add(name);
    draft.membershipChanged ||= isUp !== (status?.member === true);
  }
  if (isUp && draft.nodes.get(name).state !== state) {
    setNodeAttribute(draft, name, 'standby', state === 'maintenance' ? 'on' : null);
  }
}

/** It asks to leave. The step takes it offline once the scheduler has moved its resources. */
export function shutDownNode(draft: Draft, { node }: ChangeOf<'shut-down-node'>): void {
  if (draft.nodes.get(node).state !== 'offline')
    setTransientAttribute(draft, node, 'shutdown', String(Math.floor(draft.now.getTime() / 1000)));
}

/** Rules go on naming the node, and Pacemaker drops them. */
export function deleteNode(draft: Draft, name: string): void {
  draft.dropSecrets(nodeOwner(name), draft.nodes.delete(name).blocks);
  draft.forgotten.add(name);
  draft.membershipChanged = true;
}

function put({ nodes }: Draft, node: PacemakerNode): void {
  nodes.put({ ...node, state: pacemakerNodeState(node) });
}

function nextRank({ nodes }: Draft): number {
  return Math.max(-1, ...nodes.toArray().map(({ status }) => status?.rank ?? -1)) + 1;
}
