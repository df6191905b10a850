import type { ClusterState } from '@berth/model';
import { delay } from 'es-toolkit';
import { useEffect } from 'react';
import { queryClient, SESSION_KEY, setReachable, onUnreachable } from '../api';
import { refreshCluster, stateQuery, writeKey } from '../cluster';

const RECONNECT_MS = 3000;
const WRITE_POLL_MS = 50;

/** Follows other people's writes, and reads again whatever was missed while the server could not be reached. */
export function useLiveUpdates(): void {
  useEffect(() => {
    let source: EventSource | undefined;
    let timer: number | undefined;
    let hasMissedEvents = false;

    const disconnect = (): void => {
      source?.close();
      clearTimeout(timer);
    };
    const connect = (): void => {
      disconnect();
      // A browser opens only six connections to a host, so a hidden tab gives its own up.
      if (document.hidden) {
        hasMissedEvents = true;
        return;
      }
      source = new EventSource('/api/v1/events');
      source.addEventListener('message', ({ data }: MessageEvent<string>) => void onWrite(data));
      source.addEventListener('open', () => {
        setReachable(true);
        if (hasMissedEvents) void queryClient.invalidateQueries();
        hasMissedEvents = false;
      });
      source.addEventListener('error', () => {
        reconnectSoon();
        // The stream also ends with the session. Asking for that tells which it was.
        void queryClient.invalidateQueries({ queryKey: SESSION_KEY });
      });
    };
    const reconnectSoon = (): void => {
      disconnect();
      hasMissedEvents = true;
      timer = window.setTimeout(connect, RECONNECT_MS);
    };

    connect();
    document.addEventListener('visibilitychange', connect);
    // A stream can hang without an error, so any other sign of a break makes a new one.
    window.addEventListener('offline', reconnectSoon);
    const stopWatching = onUnreachable(reconnectSoon);
    return () => {
      stopWatching();
      window.removeEventListener('offline', reconnectSoon);
      document.removeEventListener('visibilitychange', connect);
      disconnect();
    };
  }, []);
}

async function onWrite(event: string): Promise<void> {
  const { cluster, revision } = JSON.parse(event) as { cluster: string; revision: number | null };
  // The event of this tab's own write can overtake its answer, and the draft must not meet the state that it made.
  while (queryClient.isMutating({ mutationKey: writeKey(cluster) }) > 0) await delay(WRITE_POLL_MS);
  const known = queryClient.getQueryData<ClusterState>(stateQuery(cluster).queryKey);
  if (known?.revision !== revision) await refreshCluster(cluster);
}
