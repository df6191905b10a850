import type { UseQueryOptions } from '@tanstack/react-query';
import { api, queryClient, unwrap, type components } from '../../../api';

export type User = components['schemas']['User'];
export type Token = components['schemas']['Token'];

export const usersQuery: UseQueryOptions<User[]> = {
  queryKey: ['accounts', 'users'],
  queryFn: async ({ signal }) => (await unwrap(api.GET('/api/v1/users', { signal }))).items,
};

export const tokensQuery: UseQueryOptions<Token[]> = {
  queryKey: ['accounts', 'tokens'],
  queryFn: async ({ signal }) => (await unwrap(api.GET('/api/v1/tokens', { signal }))).items,
};

export const refreshAccounts = (): Promise<void> => queryClient.invalidateQueries({ queryKey: ['accounts'] });

export const named = (name: string): { params: { path: { name: string } } } => ({
  params: { path: { name } },
});
