import { proxmoxOptionSettingsSchema, type Change, type ProxmoxCluster } from '@berth/model';
import { applyEdits, type Edits } from '../../edits';
import { narrow } from '../../settings';
import { Draft } from './draft';
import { deleteGroup, migrateGroups, putGroup } from './groups';
import { moveGuest, setGuestState } from './guests';
import { addNode, deleteNode, setNode, setNodeAttribute, setNodeState, shutDownNode } from './nodes';
import { addResource, deleteResource, setResource } from './resources';
import { addRuleMember, deleteRule, putRule, removeRuleMember } from './rules';

const EDITS: Edits<Draft> = {
  'add-node': addNode,
  'set-node': (draft, { node, settings }) => setNode(draft, node, settings),
  'set-node-state': setNodeState,
  'shut-down-node': shutDownNode,
  'set-node-attribute': setNodeAttribute,
  'delete-node': (draft, { node }) => deleteNode(draft, node),
  'add-resource': addResource,
  'set-resource': (draft, { resource, settings }) => setResource(draft, resource, settings),
  'set-resource-state': (draft, { resource, state }) => setResource(draft, resource, { state }),
  'move-resource': ({ moves }, change) => moves.push(change),
  'fail-resource': ({ failures }, change) => failures.push(change),
  'delete-resource': deleteResource,
  'move-guest': moveGuest,
  'set-guest-state': setGuestState,
  'delete-guest': ({ guests }, { id }) => guests.delete(id),
  'put-rule': (draft, { rule }) => putRule(draft, rule),
  'add-rule-member': addRuleMember,
  'remove-rule-member': removeRuleMember,
  'delete-rule': (draft, { id }) => deleteRule(draft, id),
  'put-group': (draft, { group }) => putGroup(draft, group),
  'delete-group': (draft, { id }) => deleteGroup(draft, id),
  'migrate-groups': migrateGroups,
  'set-options': (draft, { options }) => {
    draft.options = { ...draft.options, ...narrow(proxmoxOptionSettingsSchema, options, 'Proxmox') };
  },
};

/** Makes the edits, and collects the commands for the manager. Nothing moves here. */
export function applyChanges(cluster: ProxmoxCluster, changes: readonly Change[]): Draft {
  const draft = new Draft(cluster);
  applyEdits(draft, EDITS, changes);
  for (const { resource, node } of [...draft.moves, ...draft.failures]) {
    draft.resources.get(resource);
    draft.nodes.get(node);
  }
  return draft;
}
