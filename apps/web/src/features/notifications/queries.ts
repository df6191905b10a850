import type { UseQueryOptions } from '@tanstack/react-query';
import { api, queryClient, unwrap, type Schemas } from '../../api';

export type Notification = Schemas['Notification'];

// A delivery makes no event.
const POLL_MS = 10_000;

export const notificationsQuery: UseQueryOptions<Notification[]> = {
  queryKey: ['notifications'],
  queryFn: async ({ signal }) => (await unwrap(api.GET('/api/v1/notifications', { signal }))).items,
  refetchInterval: POLL_MS,
};

export const refreshNotifications = (): Promise<void> =>
  queryClient.invalidateQueries({ queryKey: notificationsQuery.queryKey });

export const withId = (id: string): { params: { path: { id: string } } } => ({ params: { path: { id } } });
