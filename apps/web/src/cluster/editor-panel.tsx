import { changeSchema, type Change } from '@berth/model';
import { Button, CloseButton, Stack, Text, Title } from '@mantine/core';
import { useBlocker } from '@tanstack/react-router';
import { useEffect, useId, useRef, useState, type ReactNode } from 'react';
import { useDraft, useTentative } from '../draft';
import {
  Dialog,
  DialogFooter,
  Notice,
  useFormValidity,
  useReturnFocus,
  useSetParams,
  ValidityContext,
} from '../ui';
import { useDraftActions, type DraftActions } from './actions';
import classes from './editor-panel.module.css';
import { useCluster } from './view';

interface EditorPanelProps {
  title: string;
  /** What the form amounts to so far: nothing while it is incomplete or unchanged. Previewed as it changes. */
  changes: readonly Change[];
  /** The form said back in plain words. */
  sentence?: ReactNode;
  /** For an item that exists: what its Delete button does. */
  removal?: { label: string; run: (actions: DraftActions) => void };
  children: ReactNode;
}

const FIRST_FIELD =
  'input:enabled:not([type=hidden], [type=radio]), input[type=radio]:checked, select:enabled';

export function useCloseEditor(): () => void {
  const setParams = useSetParams();
  return () => setParams({ edit: undefined, members: undefined });
}

/** The frame of every editor. The page beside it and the tray follow the form as it is typed. */
export function EditorPanel({ title, changes, sentence, removal, children }: EditorPanelProps): ReactNode {
  const draft = useDraft();
  const { error } = useCluster();
  const actions = useDraftActions();
  const close = useCloseEditor();
  const titleId = useId();
  const body = useRef<HTMLDivElement>(null);
  const [isValid, reportInvalid] = useFormValidity();
  // The form says what the user changes in what it opened with, whatever is written meanwhile.
  const [since] = useState(() => draft.configuration());
  useTentative(changes, since);
  useReturnFocus();
  useEffect(() => body.current?.querySelector<HTMLElement>(FIRST_FIELD)?.focus(), []);

  // An incomplete form amounts to no changes yet, but is work all the same.
  const progress = useRef<'untouched' | 'touched' | 'finished'>('untouched');
  const touch = (): void => void (progress.current = 'touched');
  const holdsWork = (): boolean =>
    progress.current === 'touched' || (progress.current === 'untouched' && changes.length > 0);
  const leaving = useBlocker({
    shouldBlockFn: ({ current, next }) => holdsWork() && current.search.edit !== next.search.edit,
    enableBeforeUnload: holdsWork,
    withResolver: true,
  });

  const canAdd = isValid && changes.length > 0 && changes.every((one) => changeSchema.safeParse(one).success);
  const add = (): void => draft.add(changes, since);
  const finish = (action?: () => void): void => {
    progress.current = 'finished';
    draft.setTentative([]);
    action?.();
    (leaving.proceed ?? close)();
  };

  return (
    <>
      <form
        className={classes.panel}
        aria-labelledby={titleId}
        onChange={touch}
        onClickCapture={({ target }) => (target as Element).closest('[role=option]') && touch()}
        onSubmit={(event) => {
          event.preventDefault();
          if (progress.current !== 'finished') finish(add);
        }}
      >
        <div className={classes.header}>
          <Title order={2} id={titleId}>
            {title}
          </Title>
          <CloseButton aria-label="Close the editor" onClick={close} />
        </div>
        <div className={classes.body} ref={body}>
          {sentence && (
            <output className={classes.sentence}>{isValid ? sentence : 'Correct the marked field.'}</output>
          )}
          {error && changes.length > 0 && <Notice tone="bad">{error.message}</Notice>}
          <ValidityContext value={reportInvalid}>{children}</ValidityContext>
        </div>
        <div className={classes.footer}>
          {removal && (
            <Button variant="subtle" color="red" px="xs" onClick={() => finish(() => removal.run(actions))}>
              {removal.label}
            </Button>
          )}
          <Button variant="default" ml="auto" onClick={() => finish()}>
            Cancel
          </Button>
          <Button type="submit" disabled={!canAdd}>
            Add to draft
          </Button>
        </div>
      </form>
      {leaving.status === 'blocked' && (
        <Dialog title="Keep what you typed?" onClose={leaving.reset}>
          <Stack gap="sm">
            <Text>“{title}” is not in the draft yet.</Text>
            <DialogFooter>
              <Button variant="subtle" color="red" px="xs" mr="auto" onClick={() => finish()}>
                Discard it
              </Button>
              <Button variant="default" data-autofocus onClick={leaving.reset}>
                Keep editing
              </Button>
              {canAdd && <Button onClick={() => finish(add)}>Add to draft</Button>}
            </DialogFooter>
          </Stack>
        </Dialog>
      )}
    </>
  );
}
