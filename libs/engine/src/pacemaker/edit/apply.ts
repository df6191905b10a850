import type { Change, PacemakerCluster } from '@berth/model';
import { applyEdits, type Edits } from '../../edits';
import { Draft } from './draft';
import { refuseTestsOfSecrets } from './hidden-values';
import { addNode, deleteNode, setNode, setNodeAttribute, setNodeState, shutDownNode } from './nodes';
import { setOptions } from './options';
import { deleteResource, failResource } from './removal';
import { addResource, setResource } from './resources';
import { addRuleMember, putRule, removeRuleMember } from './rules';

const EDITS: Partial<Edits<Draft>> = {
  'add-node': addNode,
  'set-node': (draft, { node, settings }) => setNode(draft, node, settings),
  'set-node-state': setNodeState,
  'shut-down-node': shutDownNode,
  'set-node-attribute': (draft, { node, name, value }) => setNodeAttribute(draft, node, name, value),
  'delete-node': (draft, { node }) => deleteNode(draft, node),
  'add-resource': (draft, { resource }) => addResource(draft, resource),
  'set-resource': (draft, { resource, settings }) => setResource(draft, resource, settings),
  'set-resource-state': (draft, { resource, state }) => setResource(draft, resource, { state }),
  'move-resource': ({ moves }, change) => moves.push(change),
  'fail-resource': failResource,
  'delete-resource': deleteResource,
  'put-rule': (draft, { rule }) => putRule(draft, rule),
  'add-rule-member': addRuleMember,
  'remove-rule-member': removeRuleMember,
  'delete-rule': ({ rules }, { id }) => rules.delete(id),
  'set-options': (draft, { options }) => setOptions(draft, options),
};

/** Makes the edits, and collects the manual moves. Nothing moves here. */
export function applyChanges(cluster: PacemakerCluster, changes: readonly Change[], now: Date): Draft {
  const draft = new Draft(cluster, now);
  applyEdits(draft, EDITS, changes);
  refuseTestsOfSecrets(draft);
  for (const { resource, node } of draft.moves) {
    draft.resources.get(resource);
    draft.nodes.get(node);
  }
  return draft;
}
