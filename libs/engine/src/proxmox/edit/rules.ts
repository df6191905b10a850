import {
  isProxmoxRule,
  Refusal,
  type ChangeOf,
  type Group,
  type LocationRule,
  type ProxmoxRule,
  type Rule,
} from '@berth/model';
import type { Draft } from './draft';

export function putRule(draft: Draft, rule: Rule): void {
  if (!isProxmoxRule(rule))
    throw new Refusal('wrong-manager', `A Proxmox cluster has no ${rule.type} rules.`);
  const old = draft.rules.find(rule.id);
  if (old) guardFlag(draft, old);
  guardFlag(draft, rule);

  const kept = new Set(old?.resources);
  for (const id of rule.resources) if (!kept.has(id)) draft.resources.get(id);
  if (rule.type === 'location') {
    requireNewNodes(draft, rule, old?.type === 'location' ? old : undefined);
    if (rule.affinity === 'negative') checkNegative(draft, rule);
  }
  draft.rules.put(keepingUnknownKeys(rule, old));
}

export function deleteRule(draft: Draft, id: string): void {
  guardFlag(draft, draft.rules.delete(id));
}

export function addRuleMember(draft: Draft, { id, resource }: ChangeOf<'add-rule-member'>): void {
  const rule = draft.rules.get(id);
  guardFlag(draft, rule);
  if (rule.resources.includes(resource)) return;
  draft.rules.put({ ...rule, resources: [...rule.resources, draft.resources.get(resource).id] });
}

export function removeRuleMember(draft: Draft, { id, resource }: ChangeOf<'remove-rule-member'>): void {
  const rule = draft.rules.get(id);
  guardFlag(draft, rule);
  if (rule.resources.includes(resource)) withoutMember(draft, rule, resource);
  else draft.resources.get(resource);
}

/** A rule left empty goes too. */
export function withoutMember({ rules }: Draft, rule: ProxmoxRule, member: string): void {
  const resources = rule.resources.filter((id) => id !== member);
  if (resources.length > 0) rules.putWithNoNewName({ ...rule, resources });
  else rules.delete(rule.id);
}

/** Nodes that it already lists may be gone from the cluster. */
export function requireNewNodes<Item extends LocationRule | Group>(
  draft: Draft,
  item: Item,
  old?: Item,
): void {
  for (const name of Object.keys(item.nodes))
    if (!old || !Object.hasOwn(old.nodes, name)) draft.nodes.get(name);
}

export function keepingUnknownKeys<Item extends ProxmoxRule | Group>(item: Item, old?: Item): Item {
  return old?.unknownKeys ? { unknownKeys: old.unknownKeys, ...item } : item;
}

function guardFlag(draft: Draft, rule: ProxmoxRule): void {
  if (rule.type === 'location') draft.needFlag(true, 'Location rules');
}

function checkNegative(draft: Draft, { id, nodes }: LocationRule): void {
  if (Object.values(nodes).some((priority) => priority !== 0)) {
    throw new Refusal('invalid-rule', `${id} lists nodes to avoid, so they cannot have priorities.`);
  }
  if (draft.nodes.toArray().every(({ name }) => Object.hasOwn(nodes, name))) {
    throw new Refusal('invalid-rule', `${id} would avoid every node. Leave at least one out.`);
  }
}
