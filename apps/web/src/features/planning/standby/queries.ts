import { useMutation, useQuery, type UseMutationResult, type UseQueryResult } from '@tanstack/react-query';
import { api, inCluster, queryClient, unwrap, type Schemas } from '../../../api';
import { useCluster } from '../../../cluster';
import { withDraft } from '../use-answer';

export type NodePool = Schemas['NodePool'];
export type StandbySettings = Schemas['StandbySettings'];

export interface Standby {
  pools: { pool: NodePool; standby: Schemas['PoolStandby'] }[];
  settings: StandbySettings;
}

/** Pools are no part of a cluster's revision, so their key lies outside it. */
const standbyKey = (name: string): unknown[] => ['clusters', name, 'standby'];

export function useStandby(): UseQueryResult<Standby> {
  const { name, revision, shownSteps } = useCluster();
  return useQuery({
    queryKey: [...standbyKey(name), revision, shownSteps],
    queryFn: async ({ signal }) => {
      const request = { ...inCluster(name), signal };
      const [pools, standby, settings] = await Promise.all([
        unwrap(api.GET('/api/v1/clusters/{name}/node-pools', request)),
        unwrap(api.POST('/api/v1/clusters/{name}/standby', { ...request, body: withDraft({}, shownSteps) })),
        unwrap(api.GET('/api/v1/clusters/{name}/standby/settings', request)),
      ]);
      const joined = pools.items.flatMap((pool) =>
        standby.items.flatMap((item) => (item.name === pool.name ? [{ pool, standby: item }] : [])),
      );
      return { pools: joined, settings };
    },
    placeholderData: (previous) => previous,
  });
}

/** A write to the pools or their settings. It is saved at once, and never goes through the draft. */
export function usePoolWrite<Result>(
  write: (name: string) => Promise<Result>,
  onDone: (result: Result) => void,
): UseMutationResult<Result, Error, void> {
  const { name } = useCluster();
  return useMutation({
    mutationFn: () => write(name),
    onSuccess: async (result) => {
      await queryClient.invalidateQueries({ queryKey: standbyKey(name) });
      onDone(result);
    },
  });
}

export function inPool(name: string, pool: string): { params: { path: { name: string; pool: string } } } {
  return { params: { path: { name, pool } } };
}
