import type { ClusterState, ClusterSummary, Explained, Objection, Step, StepResult } from '@berth/model';
import type { UseQueryOptions } from '@tanstack/react-query';
import { api, inCluster, queryClient, unwrap } from '../api';
import { advance, SNAPSHOT_PARTS, type Snapshot } from './snapshot';

export const clustersQuery: UseQueryOptions<ClusterSummary[]> = {
  queryKey: ['cluster-list'],
  queryFn: async ({ signal }) => (await unwrap(api.GET('/api/v1/clusters', { signal }))).items,
};

function fetchState(name: string, signal?: AbortSignal): Promise<ClusterState> {
  return unwrap(api.GET('/api/v1/clusters/{name}/state', { ...inCluster(name), signal }));
}

export function stateQuery(name: string): UseQueryOptions<ClusterState> {
  return {
    queryKey: ['clusters', name, 'state'],
    queryFn: ({ signal }) => fetchState(name, signal),
    staleTime: Infinity,
  };
}

/** The key of anything worked out from one revision of a cluster. A write elsewhere then refetches it. */
export function derivedKey(of: { name: string; revision: number }, ...rest: unknown[]): unknown[] {
  return ['clusters', of.name, of.revision, ...rest];
}

/** Reads a cluster and the list of clusters again, after a write. */
export async function refreshCluster(name: string): Promise<void> {
  await queryClient.invalidateQueries({ queryKey: ['clusters', name], refetchType: 'none' });
  await Promise.all([
    queryClient.invalidateQueries({ queryKey: stateQuery(name).queryKey }),
    queryClient.invalidateQueries({ queryKey: clustersQuery.queryKey }),
  ]);
}

/** The key of a mutation that reads the cluster again by itself, so that live updates wait for it. */
export const writeKey = (name: string): unknown[] => ['write', name];

/** Like `refreshCluster`, but runs `alongside` as the new state arrives, so that both show in one frame. */
export async function swapInState(name: string, alongside: (state?: ClusterState) => void): Promise<void> {
  const state = await fetchState(name).catch(() => undefined);
  alongside(state);
  if (state) queryClient.setQueryData(stateQuery(name).queryKey, state);
  else await refreshCluster(name);
}

export interface Preview {
  revision: number;
  results: StepResult[];
  /** The stored state, then the state after each step. */
  snapshots: Snapshot[];
  objection: Objection | undefined;
}

export function previewQuery(stored: ClusterState, steps: Step[]): UseQueryOptions<Preview> {
  return {
    queryKey: derivedKey(stored, 'preview', steps),
    queryFn: async ({ signal }) => {
      const body = { steps, include: [...SNAPSHOT_PARTS] };
      const answer = await unwrap(
        api.POST('/api/v1/clusters/{name}/preview', { ...inCluster(stored.name), body, signal }),
      );
      if (answer.revision !== stored.revision) void refreshCluster(stored.name);
      const snapshots: Snapshot[] = [stored];
      for (const result of answer.steps) snapshots.push(advance(snapshots.at(-1)!, result));
      return { revision: answer.revision, results: answer.steps, snapshots, objection: answer.objection };
    },
    staleTime: Infinity,
    // Every keystroke in an editor makes one, and each is the size of the cluster.
    gcTime: 5000,
  };
}

interface Question {
  steps: Step[];
  resources: string[];
  motion?: boolean;
}

export function explainQuery(
  of: { name: string; revision: number },
  body: Question,
): UseQueryOptions<Explained> {
  return {
    queryKey: derivedKey(of, 'explain', body),
    queryFn: ({ signal }) =>
      unwrap(api.POST('/api/v1/clusters/{name}/explain', { ...inCluster(of.name), body, signal })),
    staleTime: Infinity,
    gcTime: 20_000,
  };
}
