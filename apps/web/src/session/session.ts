import { useQuery, type UseQueryOptions } from '@tanstack/react-query';
import { api, queryClient, SESSION_KEY, unwrap, type paths } from '../api';

type Session = paths['/api/auth/session']['get']['responses'][200]['content']['application/json'];
export type Role = NonNullable<Session['user']>['role'];

const RANKS: Record<Role, number> = { viewer: 0, operator: 1, administrator: 2 };

export const sessionQuery: UseQueryOptions<Session> = {
  queryKey: SESSION_KEY,
  queryFn: () => unwrap(api.GET('/api/auth/session')),
  staleTime: 60_000,
  refetchOnWindowFocus: true,
};

export function useUser(): Session['user'] {
  return useQuery(sessionQuery).data?.user ?? null;
}

/** Whether the user has this role or a higher one. The server checks again; this only hides what it would refuse. */
export function useHasRole(role: Role): boolean {
  const user = useUser();
  return user !== null && RANKS[user.role] >= RANKS[role];
}

export const useCanWrite = (): boolean => useHasRole('operator');

/** An account that is limited to some clusters has its role only inside them. */
function useHasRoleEverywhere(role: Role): boolean {
  const isLimited = useUser()?.clusters !== undefined;
  return useHasRole(role) && !isLimited;
}

export const useCanAddClusters = (): boolean => useHasRoleEverywhere('operator');
export const useAdministersBerth = (): boolean => useHasRoleEverywhere('administrator');

export function setSession(session: Session): void {
  queryClient.setQueryData(SESSION_KEY, session);
}

/** Leaves nothing of this user in the tab: no draft, and by loading the page afresh no cached answer. */
export async function signOut(): Promise<void> {
  await unwrap(api.DELETE('/api/auth/session'));
  sessionStorage.clear();
  window.location.assign('/');
}
