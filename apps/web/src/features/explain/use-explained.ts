import type { Explained } from '@berth/model';
import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { explainQuery, useCluster } from '../../cluster';

/** One resource's decision at the step of the draft that is shown. `motion` can cost Pacemaker a run for each node. */
export function useExplained(id: string, { motion = false } = {}): UseQueryResult<Explained> {
  const view = useCluster();
  const question = { steps: view.shownSteps, resources: [id], motion };
  return useQuery({ ...explainQuery(view, question), placeholderData: keepPreviousData });
}
