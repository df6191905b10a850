import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { ApiError, hasStatus } from './client';

export const SESSION_KEY = ['session'];

function noticeSignOut(error: Error): void {
  if (hasStatus(error, 401)) void queryClient.invalidateQueries({ queryKey: SESSION_KEY });
}

export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError: noticeSignOut }),
  mutationCache: new MutationCache({ onError: noticeSignOut }),
  defaultOptions: {
    queries: {
      // The server may well be reachable while the browser has no internet.
      networkMode: 'always',
      refetchOnWindowFocus: false,
      retry: (failures, error) => failures < 2 && !(error instanceof ApiError && error.status < 500),
      // Comparing a large cluster with its last copy costs more than drawing it again.
      structuralSharing: false,
    },
    mutations: { networkMode: 'always' },
  },
});
