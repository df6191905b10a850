import type { Change, Cluster } from '@berth/model';
import { partition } from 'es-toolkit';
import { ruleIdOf, useDraft } from '../draft';
import { allRules, findResource, placeOf } from './catalog';
import { useCluster, type ClusterView } from './view';

export interface DraftActions {
  move: (resource: string, node: string, relocate?: boolean) => void;
  deleteResources: (ids: readonly string[]) => void;
  deleteRules: (ids: readonly string[]) => void;
}

/**
 * Whether a move that is offered after the active step relies on that step's moves: it starts where one of them ends,
 * or goes where one of them makes room. Moves of one step are all judged by where the resources were before it.
 */
export function reliesOnStep({ draftedMoves }: ClusterView, resource: string, node?: string): boolean {
  return draftedMoves?.some((move) => move.resource === resource || move.from === node) ?? true;
}

/** A Pacemaker group or clone takes its members with it, and a template can go only after those that use it. */
export function deletionsOf(cluster: Cluster, ids: readonly string[]): Change[] {
  const doomed = new Set(ids);
  const goesWithParent = (id: string): boolean => {
    const resource = findResource(cluster, id);
    const parent = resource && 'parent' in resource ? resource.parent : undefined;
    return parent !== undefined && (doomed.has(parent) || goesWithParent(parent));
  };
  const [templates, others] = partition(
    ids.filter((id) => !goesWithParent(id)),
    (id) => findResource(cluster, id)?.kind === 'template',
  );
  return [...others, ...templates].map((resource) => ({ op: 'delete-resource', resource }));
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
      const isRoomMade = view.draftedMoves?.some((move) => move.resource !== resource && move.from === node);
      // A second thought replaces the resource's own move, unless it needs the other moves of the step.
      const isSecondThought = earlier.length > 0 && isRoomMade === false;
      if (isSecondThought && isBackHome) draft.remove(earlier);
      else if (!isSecondThought && reliesOnStep(view, resource, node)) draft.addSteps([{ changes }]);
      else draft.add(changes);
    },

    deleteResources: (ids) => draft.add(deletionsOf(view.drafted.cluster, ids)),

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
