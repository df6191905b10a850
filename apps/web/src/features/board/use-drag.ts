import type { MoveOption } from '@berth/model';
import { useQuery } from '@tanstack/react-query';
import { useMemo, type RefObject } from 'react';
import { queryClient } from '../../api';
import { explainQuery, reliesOnStep, useCluster, useDraftActions } from '../../cluster';
import { isEmpty, useDraftState, useTentative } from '../../draft';
import { notifyFailure, useParam } from '../../ui';
import { isOpen, whyClosed } from '../explain/move-options';
import { usePointerDrag, type Grip } from './use-pointer-drag';

export interface Drag extends Grip {
  /** By node. Empty until the server has answered. */
  options: ReadonlyMap<string, MoveOption>;
  /** The partners that would come along. */
  along: ReadonlySet<string>;
}

type BoardDrag = Omit<ReturnType<typeof usePointerDrag>, 'grip'> & { drag: Drag | undefined };

/** A chip on its way to another node: where it may go, and the preview of the node that it is over. */
export function useDrag(scroller: RefObject<HTMLElement | null>): BoardDrag {
  const view = useCluster();
  const { draft } = useDraftState();
  const { move } = useDraftActions();
  const [edit] = useParam('edit');

  // Without the tentative move, which would turn its own target into "already there".
  const steps = isEmpty(draft) ? [] : draft.steps.slice(0, draft.active + 1);
  const motionOf = (resource: string) => explainQuery(view, { steps, resources: [resource], motion: true });

  const dropOn = async ({ resource, over }: Grip): Promise<void> => {
    const { motion } = await queryClient.fetchQuery(motionOf(resource));
    const option = motion?.[resource]?.find(({ node }) => node === over);
    if (!option || isOpen(option)) move(resource, over!);
    else if (option.blockers[0]?.code !== 'already-there') throw new Error(whyClosed(option));
  };
  const { grip, ...handles } = usePointerDrag(scroller, (dropped) => {
    if (dropped.over) dropOn(dropped).catch(notifyFailure);
  });

  const { data } = useQuery({ ...motionOf(grip?.resource ?? ''), enabled: grip !== undefined });
  const drag = useMemo((): Drag | undefined => {
    if (!grip) return undefined;
    const all = data?.motion?.[grip.resource] ?? [];
    const along = new Set(all.flatMap((option) => (isOpen(option) ? option.along : [])));
    return { ...grip, along, options: new Map(all.map((option) => [option.node, option])) };
  }, [grip, data]);

  const target = drag?.options.get(drag.over ?? '');

  // An open editor has the tentative changes, and a resource that this step moves needs a step of its own.
  const canPreview =
    drag && target && isOpen(target) && edit === undefined && !reliesOnStep(view, drag.resource, target.node);
  useTentative(canPreview ? [{ op: 'move-resource', resource: drag.resource, node: target.node }] : []);

  return { drag, ...handles };
}
