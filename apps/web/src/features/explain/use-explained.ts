import type { Explained } from '@berth/model';
import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { explainQuery, useCluster } from '../../cluster';

/** One resource's decision and possible moves, at the step of the draft that is shown. */
export function useExplained(id: string): UseQueryResult<Explained> {
  const view = useCluster();
  const question = { steps: view.shownSteps, resources: [id], motion: true };
  return useQuery({ ...explainQuery(view, question), placeholderData: keepPreviousData });
}
