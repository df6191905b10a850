import type { Change } from '@berth/model';
import { ruleIdOf, useDraft } from '../draft';
import { allRules, placeOf } from './catalog';
import { useCluster } from './view';

export interface DraftActions {
  move: (resource: string, node: string, relocate?: boolean) => void;
  deleteRules: (ids: readonly string[]) => void;
}

/** Edits whose place in the draft depends on what the draft already does. */
export function useDraftActions(): DraftActions {
  const draft = useDraft();
  const { before, drafted } = useCluster();

  return {
    move(resource, node, relocate) {
      const changes: Change[] = [{ op: 'move-resource', resource, node, ...(relocate && { relocate }) }];
      const earlier = draft.inActiveStep(
        (change) => change.op === 'move-resource' && change.resource === resource,
      );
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
      const mentions = draft.inActiveStep((change) => created.has(ruleIdOf(change) ?? ''));
      const cancelled = new Set(mentions.map(ruleIdOf));
      draft.remove(mentions);
      draft.add(ids.filter((id) => !cancelled.has(id)).map((id) => ({ op: 'delete-rule', id })));
    },
  };
}
