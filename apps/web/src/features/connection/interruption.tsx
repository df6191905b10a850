import type { Diff } from '@berth/model';
import { Button, Group, Stack } from '@mantine/core';
import { IconArrowBackUp, IconCircleCheck, IconCircleOff, IconHelpCircle } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { api, ApiError, unwrap } from '../../api';
import { DiffView } from '../../cluster';
import { useDraft } from '../../draft';
import { useCanWrite } from '../../session';
import { notifyFailure, Tag, useShowMore, type Look } from '../../ui';
import classes from './connection.module.css';
import { useConnectionAction, type Interruption } from './queries';

const FATES: ['applied' | 'uncertain' | 'notApplied', Look][] = [
  ['applied', { label: 'Applied', tone: 'good', icon: IconCircleCheck }],
  ['uncertain', { label: 'No answer', tone: 'warn', icon: IconHelpCircle }],
  ['notApplied', { label: 'Not applied', tone: 'neutral', icon: IconCircleOff }],
];

/** In the Apply dialog, below the error's message: how the cluster had drifted, or what was applied before it failed. */
export function ApplyFailureReport({ error, onClose }: { error: Error; onClose: () => void }): ReactNode {
  if (!(error instanceof ApiError)) return null;
  const { code, problem } = error;
  if (code === 'drift' && problem.diff) return <DiffView diff={problem.diff as Diff} />;
  return (
    code === 'interrupted' && <InterruptionReport interruption={problem as Interruption} onClose={onClose} />
  );
}

export function InterruptionReport({
  interruption,
  onClose,
}: {
  interruption: Interruption;
  onClose: () => void;
}): ReactNode {
  const draft = useDraft();
  const canWrite = useCanWrite();
  const dismiss = useConnectionAction((cluster) =>
    unwrap(api.DELETE('/api/v1/clusters/{name}/connection/interruption', cluster)),
  );
  const [shown, more] = useShowMore(
    FATES.flatMap(([fate, look]) => interruption[fate].map((summary) => ({ summary, look }))),
    12,
  );
  const draftWayBack = (): void => {
    draft.replace([{ changes: interruption.wayBack }]);
    onClose();
  };
  return (
    <Stack gap="xs" mt="xs">
      <ol className={classes.requests} aria-label="Requests">
        {shown.map(({ summary, look }, index) => (
          <li key={index}>
            {summary} <Tag {...look} />
          </li>
        ))}
      </ol>
      {more}
      <Group gap="xs">
        {interruption.wayBack.length > 0 && (
          <Button variant="default" leftSection={<IconArrowBackUp size={15} />} onClick={draftWayBack}>
            Draft the way back
          </Button>
        )}
        {canWrite && (
          <Button
            variant="subtle"
            color="gray"
            loading={dismiss.isPending}
            onClick={() => dismiss.mutate(undefined, { onSuccess: onClose, onError: notifyFailure })}
          >
            Leave it as it is
          </Button>
        )}
      </Group>
    </Stack>
  );
}
