import type { Change } from '@berth/model';
import { useParams } from '@tanstack/react-router';
import { memoize } from 'es-toolkit';
import { useEffect, useSyncExternalStore } from 'react';
import type { Configuration } from './intent';
import { DraftStore, type DraftState } from './store';

const OWNER_KEY = 'berth.user';

export const draftOfCluster = memoize(
  (name: string) => new DraftStore(`berth.draft.${name}`, sessionStorage),
);

/** Whoever signs in again finds their drafts. Anybody else starts without them, and gets true. */
export function claimDrafts(user: string): boolean {
  if (sessionStorage.getItem(OWNER_KEY) === user) return false;
  sessionStorage.clear();
  draftOfCluster.cache.clear();
  sessionStorage.setItem(OWNER_KEY, user);
  return true;
}

/** The draft of the open cluster, to change it. Using this never causes a render. */
export function useDraft(): DraftStore {
  return draftOfCluster(useParams({ strict: false, select: ({ name = '' }) => name }));
}

export function useDraftState(): DraftState {
  const { subscribe, getState } = useDraft();
  return useSyncExternalStore(subscribe, getState);
}

/** Previews changes on top of the draft, on every page, for as long as the component asks for them. */
export function useTentative(changes: readonly Change[], since?: Configuration): void {
  const draft = useDraft();
  // Callers build their changes anew on every render, so it is their content that is compared.
  const content = JSON.stringify(changes);
  useEffect(() => {
    if (content === '[]') return undefined;
    draft.setTentative(JSON.parse(content) as Change[], since);
    return () => draft.setTentative([]);
  }, [draft, content, since]);
}
