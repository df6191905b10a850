import type { ImportedCluster, NewCluster } from '@berth/model';
import { useMutation, useQuery, type UseMutationResult } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { api, queryClient, unwrap } from '../api';
import { clustersQuery, refreshCluster } from './queries';
import { draftOfCluster } from '../draft';
import { freeName } from '../ui';

/** Call it for a new cluster: an earlier one may have had its name. */
export function startAfresh(name: string): void {
  queryClient.removeQueries({ queryKey: ['clusters', name] });
  draftOfCluster(name).reset();
  void refreshCluster(name);
}

export function useCreateCluster(): UseMutationResult<ImportedCluster, Error, NewCluster> {
  return useMutation({
    mutationFn: (body: NewCluster) => unwrap(api.POST('/api/v1/clusters', { body })),
    onSuccess: ({ name }) => startAfresh(name),
  });
}

export function useOpenCluster(): (cluster: { name: string }) => void {
  const navigate = useNavigate();
  return ({ name }) => void navigate({ to: '/clusters/$name', params: { name } });
}

export function useFreeName(): (wanted: string) => string {
  const taken = useQuery(clustersQuery).data?.map(({ name }) => name) ?? [];
  return (wanted) => freeName(wanted, taken);
}
