import type { Change, NodeState } from '@berth/model';
import { ruleIdOf, useDraft } from '../draft';
import { allRules, placeOf } from './catalog';
import { useCluster } from './view';

interface DraftActions {
  setNodeState: (node: string, state: NodeState) => void;
  move: (resource: string, node: string, relocate?: boolean) => void;
  deleteRules: (ids: readonly string[]) => void;
}

/** Edits whose place in the draft depends on what the draft already does. */
export function useDraftActions(): DraftActions {
  const draft = useDraft();
  const { before, drafted } = useCluster();
  const inActiveStep = (test: (change: Change) => boolean): Change[] => {
    const { steps, active } = draft.getState().draft;
    return steps[active]!.changes.filter(test);
  };

  return {
    // A node can be in one state in a step, so a second event comes after the first.
    setNodeState(node, state) {
      const changes: Change[] = [{ op: 'set-node-state', node, state }];
      const earlier = inActiveStep((change) => change.op === 'set-node-state' && change.node === node);
      if (earlier.length > 0) draft.addSteps([{ changes }]);
      else draft.add(changes);
    },

    move(resource, node, relocate) {
      const changes: Change[] = [{ op: 'move-resource', resource, node, ...(relocate && { relocate }) }];
      const earlier = inActiveStep((change) => change.op === 'move-resource' && change.resource === resource);
      const [was, is] = [before, drafted].map((snapshot) => placeOf(snapshot, resource)?.nodes.join());
      if (earlier.length > 0 && was === node) draft.remove(earlier);
      // The step moves it already, for a reason of its own: this move starts from where that one ends.
      else if (earlier.length === 0 && was !== is) draft.addSteps([{ changes }]);
      else draft.add(changes);
    },

    // A rule that this step creates is simply taken out of it.
    deleteRules(ids) {
      const created = new Set(ids);
      for (const { id } of allRules(before.cluster)) created.delete(id);
      const mentions = inActiveStep((change) => created.has(ruleIdOf(change) ?? ''));
      const cancelled = new Set(mentions.map(ruleIdOf));
      draft.remove(mentions);
      draft.add(ids.filter((id) => !cancelled.has(id)).map((id) => ({ op: 'delete-rule', id })));
    },
  };
}
