import type { Change } from '@berth/model';
import { isEqual } from 'es-toolkit';
import { ruleIdOf, useDraft } from '../draft';
import { allRules, placeOf } from './catalog';
import { useCluster, type ClusterView } from './view';

export interface DraftActions {
  move: (resource: string, node: string, relocate?: boolean) => void;
  deleteRules: (ids: readonly string[]) => void;
}

/** Whether the active step already puts the resource somewhere else. */
export function isMovedByStep({ before, drafted }: ClusterView, resource: string): boolean {
  return !isEqual(placeOf(before, resource)?.nodes, placeOf(drafted, resource)?.nodes);
}

/** Edits whose place in the draft depends on what the draft already does. */
export function useDraftActions(): DraftActions {
  const draft = useDraft();
  const view = useCluster();
  const { before } = view;

  return {
    move(resource, node, relocate) {
      const changes: Change[] = [{ op: 'move-resource', resource, node, ...(relocate && { relocate }) }];
      const earlier = draft.inActiveStep(
        (change) => change.op === 'move-resource' && change.resource === resource,
      );
      const isBackHome = placeOf(before, resource)?.nodes.join() === node;
      if (earlier.length > 0 && isBackHome) draft.remove(earlier);
      // The step moves it already, for a reason of its own: this move starts from where that one ends.
      else if (earlier.length === 0 && isMovedByStep(view, resource)) draft.addSteps([{ changes }]);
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
