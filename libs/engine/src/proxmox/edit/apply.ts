import { proxmoxOptionSettingsSchema, type Change, type ProxmoxCluster } from '@berth/model';
import { narrow } from '../../settings';
import { Draft } from './draft';
import { deleteGroup, migrateGroups, putGroup } from './groups';
import { addNode, deleteNode, setNode, setNodeAttribute, setNodeState } from './nodes';
import { addResource, deleteResource, setResource } from './resources';
import { addRuleMember, deleteRule, putRule, removeRuleMember } from './rules';

/** Makes the edits, and collects the commands for the manager. Nothing moves here. */
export function applyChanges(cluster: ProxmoxCluster, changes: readonly Change[]): Draft {
  const draft = new Draft(cluster);
  for (const change of changes) apply(draft, change);
  for (const { resource, node } of [...draft.moves, ...draft.failures]) {
    draft.resources.get(resource);
    draft.nodes.get(node);
  }
  return draft;
}

function apply(draft: Draft, change: Change): unknown {
  switch (change.op) {
    case 'add-node':
      return addNode(draft, change);
    case 'set-node':
      return setNode(draft, change.node, change.settings);
    case 'set-node-state':
      return setNodeState(draft, change);
    case 'set-node-attribute':
      return setNodeAttribute(draft, change);
    case 'delete-node':
      return deleteNode(draft, change.node);
    case 'add-resource':
      return addResource(draft, change);
    case 'set-resource':
      return setResource(draft, change.resource, change.settings);
    case 'set-resource-state':
      return setResource(draft, change.resource, { state: change.state });
    case 'move-resource':
      return draft.moves.push(change);
    case 'fail-resource':
      return draft.failures.push(change);
    case 'delete-resource':
      return deleteResource(draft, change);
    case 'delete-guest':
      return draft.guests.delete(change.id);
    case 'put-rule':
      return putRule(draft, change.rule);
    case 'add-rule-member':
      return addRuleMember(draft, change);
    case 'remove-rule-member':
      return removeRuleMember(draft, change);
    case 'delete-rule':
      return deleteRule(draft, change.id);
    case 'put-group':
      return putGroup(draft, change.group);
    case 'delete-group':
      return deleteGroup(draft, change.id);
    case 'migrate-groups':
      return migrateGroups(draft);
    case 'set-options':
      return (draft.options = {
        ...draft.options,
        ...narrow(proxmoxOptionSettingsSchema, change.options, 'Proxmox'),
      });
  }
}
