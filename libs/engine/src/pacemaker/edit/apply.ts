import { Refusal, type Change, type PacemakerCluster } from '@berth/model';
import { Draft } from './draft';
import { addNode, deleteNode, setNode, setNodeAttribute, setNodeState } from './nodes';
import { setOptions } from './options';
import { deleteResource, failResource } from './removal';
import { addResource, setResource } from './resources';
import { addRuleMember, putRule, removeRuleMember } from './rules';

/** Makes the edits, and collects the manual moves. Nothing moves here. */
export function applyChanges(cluster: PacemakerCluster, changes: readonly Change[], now: Date): Draft {
  const draft = new Draft(cluster, now);
  for (const change of changes) apply(draft, change);
  for (const { resource, node } of draft.moves) {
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
      return setNodeAttribute(draft, change.node, change.name, change.value);
    case 'delete-node':
      return deleteNode(draft, change.node);
    case 'add-resource':
      return addResource(draft, change.resource);
    case 'set-resource':
      return setResource(draft, change.resource, change.settings);
    case 'set-resource-state':
      return setResource(draft, change.resource, { state: change.state });
    case 'move-resource':
      return draft.moves.push(change);
    case 'fail-resource':
      return failResource(draft, change);
    case 'delete-resource':
      return deleteResource(draft, change);
    case 'put-rule':
      return putRule(draft, change.rule);
    case 'add-rule-member':
      return addRuleMember(draft, change);
    case 'remove-rule-member':
      return removeRuleMember(draft, change);
    case 'delete-rule':
      return draft.rules.delete(change.id);
    case 'set-options':
      return setOptions(draft, change.options);
    default:
      throw new Refusal('wrong-manager', `${change.op} is for Proxmox clusters only.`);
  }
}
