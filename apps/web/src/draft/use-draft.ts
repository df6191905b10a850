import type { Change } from '@berth/model';
import { useParams } from '@tanstack/react-router';
import { memoize } from 'es-toolkit';
import { useEffect, useSyncExternalStore } from 'react';
import { DraftStore, type DraftState } from './store';

export const draftOfCluster = memoize(
  (name: string) => new DraftStore(`berth.draft.${name}`, sessionStorage),
);

/** The draft of the open cluster, to change it. Using this never causes a render. */
export function useDraft(): DraftStore {
  return draftOfCluster(useParams({ strict: false, select: ({ name = '' }) => name }));
}

export function useDraftState(): DraftState {
  const { subscribe, getState } = useDraft();
  return useSyncExternalStore(subscribe, getState);
}

/** Previews changes on top of the draft, on every page, for as long as the component asks for them. */
export function useTentative(changes: readonly Change[]): void {
  const draft = useDraft();
  // Callers build their changes anew on every render, so it is their content that is compared.
  const content = JSON.stringify(changes);
  useEffect(() => {
    if (content === '[]') return undefined;
    draft.setTentative(JSON.parse(content) as Change[]);
    return () => draft.setTentative([]);
  }, [draft, content]);
}
