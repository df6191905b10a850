import type { UseQueryOptions } from '@tanstack/react-query';
import { api, queryClient, unwrap, type Schemas } from '../../api';

export type User = Schemas['User'];
export type Token = Schemas['Token'];

export const usersQuery: UseQueryOptions<User[]> = {
  queryKey: ['accounts', 'users'],
  queryFn: async ({ signal }) => (await unwrap(api.GET('/api/v1/users', { signal }))).items,
};

export const tokensQuery: UseQueryOptions<Token[]> = {
  queryKey: ['accounts', 'tokens'],
  queryFn: async ({ signal }) => (await unwrap(api.GET('/api/v1/tokens', { signal }))).items,
};

export const refreshAccounts = (): Promise<void> => queryClient.invalidateQueries({ queryKey: ['accounts'] });

/** The path parameters of a user's or a token's route. */
export const named = (name: string): { params: { path: { name: string } } } => ({
  params: { path: { name } },
});
