import { ActionIcon, Tooltip } from '@mantine/core';
import { useInterval } from '@mantine/hooks';
import { IconBroadcast, IconClockExclamation, IconRefresh } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { useCanWrite } from '../../session';
import { Tag } from '../../ui';
import { connectionsQuery, POLL_MS, useConnection, useSync, type Connection } from './queries';

const UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['min', 60],
] as const;

export function formatAge(seconds: number): string {
  if (seconds < 5) return 'just now';
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? ['s', 1];
  return `${Math.floor(seconds / size)} ${unit} ago`;
}

export function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useInterval(() => setNow(Date.now()), POLL_MS, { autoInvoke: true });
  return now;
}

/** The data goes on ageing while Berth does not answer. */
function Freshness({ connection }: { connection: Connection }): ReactNode {
  const silenceMs = Math.max(useNow() - connection.receivedAt, 0);
  const stale = connection.stale || silenceMs > 3 * POLL_MS;
  return (
    <Tag
      label={`${stale ? 'Stale' : 'Live'} · ${formatAge(connection.ageSeconds + silenceMs / 1000)}`}
      tone={stale ? 'warn' : 'good'}
      icon={stale ? IconClockExclamation : IconBroadcast}
      title={connection.failure?.message}
    />
  );
}

/** In the header: how old a connected cluster's data is. */
export function ConnectionBadge(): ReactNode {
  const connection = useConnection();
  const canWrite = useCanWrite();
  const sync = useSync();
  if (!connection) return null;
  return (
    <>
      <Freshness connection={connection} />
      {canWrite && (
        <Tooltip label="Sync now">
          <ActionIcon aria-label="Sync now" loading={sync.isPending} onClick={() => sync.mutate()}>
            <IconRefresh size={15} />
          </ActionIcon>
        </Tooltip>
      )}
    </>
  );
}

/** The same, in the list of clusters. */
export function ConnectionTag({ name }: { name: string }): ReactNode {
  const connection = useQuery(connectionsQuery).data?.find(({ cluster }) => cluster === name);
  return connection && <Freshness connection={connection} />;
}
