import { Button } from '@mantine/core';
import { useSessionStorage } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { useCluster } from '../../cluster';
import { countOf, Dialog, Notice } from '../../ui';
import { formatAge } from './freshness';
import { InterruptionReport } from './interruption';
import { describeVerdict, OutcomeTable, VERDICT_LOOKS } from './predictions';
import { predictionsQuery, useConnection, type Connection, type Interruption } from './queries';

const NEWS_MS = 3_600_000;

/** Above every page of a connected cluster: whatever an administrator must know before trusting it. */
export function ConnectionNotices(): ReactNode {
  const connection = useConnection();
  if (!connection) return null;
  return (
    <>
      {connection.stale && <StaleNotice connection={connection} />}
      {connection.findings
        .filter(({ code }) => code === 'manager-silent')
        .map(({ code, message }) => (
          <Notice key={code} tone="warn">
            {message}
          </Notice>
        ))}
      {connection.interruption && <InterruptionNotice interruption={connection.interruption} />}
      <PredictionNotice />
    </>
  );
}

function StaleNotice({ connection: { ageSeconds, failure } }: { connection: Connection }): ReactNode {
  return (
    <Notice tone="warn" title={failure ? 'Sync failed' : 'Sync is overdue'}>
      {failure?.message} This is the cluster as it was {formatAge(ageSeconds)}.
    </Notice>
  );
}

function InterruptionNotice({ interruption }: { interruption: Interruption }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { actor, applied, uncertain, notApplied } = interruption;
  const review = (
    <Button variant="default" size="compact-xs" onClick={() => setOpen(true)}>
      Review
    </Button>
  );
  return (
    <>
      <Notice tone="bad" title="A write stopped midway" action={review}>
        {applied.length} of {countOf(applied.length + uncertain.length + notApplied.length, 'request')} by{' '}
        {actor} went through.
      </Notice>
      {isOpen && (
        <Dialog title="A write stopped midway" size={560} onClose={() => setOpen(false)}>
          <Notice tone="bad">{interruption.cause}</Notice>
          <InterruptionReport interruption={interruption} onClose={() => setOpen(false)} />
        </Dialog>
      )}
    </>
  );
}

function PredictionNotice(): ReactNode {
  const view = useCluster();
  const { data: [latest] = [], dataUpdatedAt } = useQuery(predictionsQuery(view, 1));
  const [dismissed, dismiss] = useSessionStorage({
    key: `berth.prediction.${view.name}`,
    getInitialValueInEffect: false,
    defaultValue: '',
  });
  const [isOpen, setOpen] = useState(false);
  if (!latest || latest.id === dismissed) return null;
  if (latest.verdict !== 'pending' && dataUpdatedAt - Date.parse(latest.madeAt) > NEWS_MS) return null;

  const actions = (
    <>
      <Button variant="default" size="compact-xs" onClick={() => setOpen(true)}>
        Details
      </Button>
      {latest.verdict !== 'pending' && (
        <Button variant="subtle" color="gray" size="compact-xs" onClick={() => dismiss(latest.id)}>
          Dismiss
        </Button>
      )}
    </>
  );
  return (
    <>
      <Notice tone={VERDICT_LOOKS[latest.verdict].tone} title={latest.summary} action={actions}>
        {describeVerdict(latest)}
      </Notice>
      {isOpen && (
        <Dialog title={latest.summary} size={720} onClose={() => setOpen(false)}>
          <OutcomeTable prediction={latest} />
        </Dialog>
      )}
    </>
  );
}
