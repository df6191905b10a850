import type { ClusterState } from '@berth/model';
import { delay } from 'es-toolkit';
import { useEffect, useState } from 'react';
import { queryClient } from '../api';
import { refreshCluster, stateQuery, writeKey } from '../cluster';

const RECONNECT_MS = 3000;
const WRITE_POLL_MS = 50;

/** Follows other people's writes. False while the server cannot be reached. */
export function useLiveUpdates(): boolean {
  const [isLive, setLive] = useState(true);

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
        setLive(true);
        if (hasMissedEvents) void queryClient.invalidateQueries();
        hasMissedEvents = false;
      });
      source.addEventListener('error', () => {
        disconnect();
        if (hasMissedEvents) setLive(false);
        hasMissedEvents = true;
        timer = window.setTimeout(connect, RECONNECT_MS);
      });
    };

    connect();
    document.addEventListener('visibilitychange', connect);
    return () => {
      document.removeEventListener('visibilitychange', connect);
      disconnect();
    };
  }, []);

  return isLive;
}

async function onWrite(event: string): Promise<void> {
  const { cluster, revision } = JSON.parse(event) as { cluster: string; revision: number | null };
  // The event of this tab's own write can overtake its answer, and the draft must not meet the state that it made.
  while (queryClient.isMutating({ mutationKey: writeKey(cluster) }) > 0) await delay(WRITE_POLL_MS);
  const known = queryClient.getQueryData<ClusterState>(stateQuery(cluster).queryKey);
  if (known?.revision !== revision) await refreshCluster(cluster);
}
