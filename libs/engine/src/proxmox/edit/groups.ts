import { groupRules, listOf, Refusal, withGroupsAsRules, type Group } from '@berth/model';
import type { Draft } from './draft';
import { keepingUnknownKeys, requireNewNodes } from './rules';

export function putGroup(draft: Draft, group: Group): void {
  draft.needFlag(false, 'Groups');
  const old = draft.groups.find(group.id);
  requireNewNodes(draft, group, old);
  draft.groups.put(keepingUnknownKeys(group, old));
}

export function deleteGroup(draft: Draft, id: string): void {
  draft.needFlag(false, 'Groups');
  draft.groups.delete(id);
  const members = draft.resources.naming(id);
  if (members.length > 0) {
    const names = listOf(members.map((member) => member.id));
    throw new Refusal('group-in-use', `Group ${id} still has ${names}. Take them out of it first.`);
  }
}

export function migrateGroups(draft: Draft): void {
  const cluster = draft.toCluster();
  const taken = groupRules(cluster).find(({ id }) => draft.rules.find(id));
  if (taken) {
    const message = `The migration would overwrite the rule ${taken.id}. Rename or delete that rule first.`;
    throw new Refusal('rule-id-taken', message);
  }
  draft.replace(withGroupsAsRules(cluster));
}
