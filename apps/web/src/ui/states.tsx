import { Button, Group, Loader } from '@mantine/core';
import { IconAlertTriangle, type Icon } from '@tabler/icons-react';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import classes from './states.module.css';
import type { Tone } from './tone';

interface EmptyProps {
  icon: Icon;
  title: string;
  tone?: Tone;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Emblem, title, tone = 'neutral', actions, children }: EmptyProps): ReactNode {
  return (
    <div className={classes.state}>
      <span className={classes.emblem} data-tone={tone}>
        <Emblem size={20} aria-hidden />
      </span>
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {actions && (
        <Group gap="xs" mt="sm" justify="center">
          {actions}
        </Group>
      )}
    </div>
  );
}

export function Loading({ label = 'Loading' }: { label?: string }): ReactNode {
  return (
    <output className={classes.loading}>
      <Loader size="sm" color="gray" aria-hidden />
      {label}…
    </output>
  );
}

export function Failure({ error, retry }: { error: Error; retry: () => unknown }): ReactNode {
  const again = (
    <Button variant="default" onClick={() => void retry()}>
      Try again
    </Button>
  );
  return (
    <Empty icon={IconAlertTriangle} tone="bad" title="This could not be loaded" actions={again}>
      {error.message}
    </Empty>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  label?: string;
  children: (data: Data) => ReactNode;
}

/** A query's data once it is there, and its loading or error state until then. */
export function Loaded<Data>({ query, label, children }: LoadedProps<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failure error={query.error} retry={query.refetch} /> : <Loading label={label} />;
}
