import type { Objection, Step } from '@berth/model';
import {
  keepPreviousData,
  useMutation,
  useQuery,
  type UseMutationResult,
  type UseQueryOptions,
} from '@tanstack/react-query';
import { api, inCluster, queryClient, unwrap, type Schemas } from '../../api';
import { derivedKey, refreshCluster, useCluster, type ClusterView } from '../../cluster';

/** `receivedAt` is in epoch milliseconds, by the browser's clock. */
export type Connection = Schemas['Connection'] & { receivedAt: number };
export type Inspection = Schemas['Inspection'];
export type Interruption = Schemas['Interruption'];
export type Prediction = Schemas['Prediction'];
export type Trust = Schemas['Trust'];

// A sync that fails, or finds no change, makes no revision and so no event.
export const POLL_MS = 5000;

const received = (connection: Schemas['Connection']): Connection => ({
  ...connection,
  receivedAt: Date.now(),
});

export const connectionsQuery: UseQueryOptions<Connection[]> = {
  queryKey: ['connections'],
  queryFn: async ({ signal }) =>
    (await unwrap(api.GET('/api/v1/connections', { signal }))).items.map(received),
  refetchInterval: POLL_MS,
};

/** The open cluster's connection, once it is loaded and if it has one. */
export function useConnection(): Connection | undefined {
  const { name, revision, connected } = useCluster();
  const { data } = useQuery<Connection>({
    queryKey: ['connections', name, revision],
    placeholderData: keepPreviousData,
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/clusters/{name}/connection', { ...inCluster(name), signal })).then(received),
    refetchInterval: POLL_MS,
    enabled: connected,
  });
  return connected ? data : undefined;
}

export function predictionsQuery(
  { name, revision }: ClusterView,
  limit: number,
): UseQueryOptions<Prediction[]> {
  const params = { path: { name }, query: { limit } };
  return {
    queryKey: derivedKey({ name, revision }, 'predictions', limit),
    queryFn: async ({ signal }) =>
      (await unwrap(api.GET('/api/v1/clusters/{name}/predictions', { params, signal }))).items,
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => state.data?.[0]?.verdict === 'pending' && POLL_MS,
  };
}

export function commandsQuery(of: ClusterView, steps: Step[]): UseQueryOptions<Schemas['Commands']> {
  return {
    queryKey: derivedKey(of, 'commands', steps),
    queryFn: ({ signal }) =>
      unwrap(
        api.POST('/api/v1/clusters/{name}/commands', { ...inCluster(of.name), body: { steps }, signal }),
      ),
    gcTime: 0,
  };
}

async function refreshConnection(name: string): Promise<void> {
  await refreshCluster(name);
  await queryClient.invalidateQueries({ queryKey: connectionsQuery.queryKey });
}

/** A request about the open cluster's connection, after which both are read again. */
export function useConnectionAction<Input = void>(
  send: (cluster: ReturnType<typeof inCluster>, input: Input) => Promise<unknown>,
): UseMutationResult<unknown, Error, Input> {
  const { name } = useCluster();
  return useMutation({
    mutationFn: (input: Input) => send(inCluster(name), input),
    onSettled: () => refreshConnection(name),
    // The input can hold a token's secret.
    gcTime: 0,
  });
}

export function useSync(): UseMutationResult<unknown, Error, void> {
  return useConnectionAction((cluster) =>
    unwrap(api.POST('/api/v1/clusters/{name}/connection/sync', cluster)),
  );
}

/** Why these steps would not be sent to a connected cluster. */
export function useLiveObjection(steps: Step[]): Objection | undefined {
  const view = useCluster();
  return useQuery({ ...commandsQuery(view, steps), enabled: view.connected && steps.length > 0 }).data
    ?.objection;
}
