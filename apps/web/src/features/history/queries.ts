import {
  keepPreviousData,
  useInfiniteQuery,
  type UseInfiniteQueryResult,
  type UseQueryOptions,
} from '@tanstack/react-query';
import { api, unwrap, type Schemas } from '../../api';
import { derivedKey, useCluster } from '../../cluster';

export type Summary = Schemas['HistorySummary'];
export type Entry = Schemas['HistoryEntry'];
export type Undo = Schemas['Undo'];

const PAGE = 50;

export function useHistory(q: string | undefined): UseInfiniteQueryResult<Summary[]> {
  const { name, revision } = useCluster();
  return useInfiniteQuery({
    queryKey: derivedKey({ name, revision }, 'history', q),
    queryFn: async ({ pageParam: before, signal }) => {
      const params = { path: { name }, query: { limit: PAGE, before, q } };
      return (await unwrap(api.GET('/api/v1/clusters/{name}/history', { params, signal }))).items;
    },
    initialPageParam: undefined as number | undefined,
    getNextPageParam: (page) => (page.length === PAGE ? page.at(-1)?.revision : undefined),
    select: ({ pages }) => pages.flat(),
    placeholderData: keepPreviousData,
  });
}

export function entryQuery(name: string, revision: number): UseQueryOptions<Entry> {
  const params = { path: { name, revision } };
  return {
    queryKey: ['clusters', name, 'history', revision],
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/clusters/{name}/history/{revision}', { params, signal })),
    staleTime: Infinity,
  };
}

export function undoQuery(
  cluster: { name: string; revision: number },
  revision: number,
): UseQueryOptions<Undo> {
  const params = { path: { name: cluster.name, revision } };
  return {
    queryKey: derivedKey(cluster, 'undo', revision),
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/clusters/{name}/history/{revision}/undo', { params, signal })),
  };
}
