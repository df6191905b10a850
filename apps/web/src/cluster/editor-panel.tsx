import { changeSchema, type Change } from '@berth/model';
import { Button, CloseButton, Title } from '@mantine/core';
import { useEffect, useId, useRef, type ReactNode } from 'react';
import { useDraft, useTentative } from '../draft';
import { Notice, useReturnFocus, useSetParams } from '../ui';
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
  useTentative(changes);
  useReturnFocus();
  useEffect(() => body.current?.querySelector<HTMLElement>(FIRST_FIELD)?.focus(), []);

  const isWellFormed =
    changes.length > 0 && changes.every((change) => changeSchema.safeParse(change).success);
  const finish = (action: () => void): void => {
    draft.setTentative([]);
    action();
    close();
  };

  return (
    <form
      className={classes.panel}
      aria-labelledby={titleId}
      onSubmit={(event) => {
        event.preventDefault();
        finish(() => draft.add(changes));
      }}
    >
      <div className={classes.header}>
        <Title order={2} id={titleId}>
          {title}
        </Title>
        <CloseButton aria-label="Close the editor" onClick={close} />
      </div>
      <div className={classes.body} ref={body}>
        {sentence && <output className={classes.sentence}>{sentence}</output>}
        {error && changes.length > 0 && <Notice tone="bad">{error.message}</Notice>}
        {children}
      </div>
      <div className={classes.footer}>
        {removal && (
          <Button variant="subtle" color="red" px="xs" onClick={() => finish(() => removal.run(actions))}>
            {removal.label}
          </Button>
        )}
        <Button variant="default" ml="auto" onClick={close}>
          Cancel
        </Button>
        <Button type="submit" disabled={!isWellFormed}>
          Add to draft
        </Button>
      </div>
    </form>
  );
}
