import type { Trouble } from '@berth/model';
import { Button, Stack } from '@mantine/core';
import { IconLifebuoy } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useCallback, useEffect, useRef, useState, type ReactNode } from 'react';
import { useCluster } from '../../cluster';
import { useDraft } from '../../draft';
import { Dialog, Notice, notifyDone } from '../../ui';
import { Working } from './answered';
import { ask, type Progress } from './ask';
import { RescueOutcome } from './rescue-outcome';
import { withDraft } from './use-answer';

const isPastRescue = ({ kind, reasons }: Trouble): boolean =>
  kind === 'error' || reasons[0]?.code === 'no-quorum';

/** One click puts the rescue in the draft. Only a long search, or one that finds none, opens a dialog. */
export function RescueButton(): ReactNode {
  const { name, shownSteps, after, isStale } = useCluster();
  const draft = useDraft();
  const [progress, setProgress] = useState<Progress>();
  const search = useRef<AbortController>(null);
  const { mutate, reset, data, error, isPending } = useMutation({
    mutationFn: () => {
      search.current = new AbortController();
      const watch = { signal: search.current.signal, onProgress: setProgress };
      return ask('rescue', { name }, withDraft({ changes: [] }, shownSteps), watch);
    },
    onSuccess: ({ steps, message }) => {
      if (steps.length === 0) return;
      draft.addSteps(steps);
      notifyDone(`The rescue is in the draft. ${message}`);
    },
  });
  const close = useCallback((): void => {
    search.current?.abort();
    setProgress(undefined);
    reset();
  }, [reset]);
  // An answer holds only for the draft that it was asked of.
  const question = JSON.stringify(shownSteps);
  useEffect(() => close, [question, close]);

  if (after.troubles.every(isPastRescue)) return null;
  const isLong = isPending && progress !== undefined && progress.done > 0;
  return (
    <>
      <Button
        size="compact-xs"
        leftSection={<IconLifebuoy size={14} aria-hidden />}
        loading={isPending}
        disabled={isStale}
        onClick={() => mutate()}
      >
        Rescue
      </Button>
      {(isLong || error || data?.steps.length === 0) && (
        <Dialog title="Rescue" size={560} onClose={close}>
          <Stack gap="xs">
            {isPending && <Working label="Searching" progress={progress} onCancel={close} />}
            {error && <Notice tone="bad">{error.message}</Notice>}
            {data && <RescueOutcome rescue={data} />}
          </Stack>
        </Dialog>
      )}
    </>
  );
}
