import { useSyncExternalStore } from 'react';

let isReachable = true;
const listeners = new Set<() => void>();

/** Every request and the event stream report here whether Berth answered. */
export function setReachable(reached: boolean): void {
  if (reached === isReachable) return;
  isReachable = reached;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const onUnreachable = (listener: () => void): (() => void) =>
  subscribe(() => !isReachable && listener());

export function useIsReachable(): boolean {
  return useSyncExternalStore(subscribe, () => isReachable);
}
