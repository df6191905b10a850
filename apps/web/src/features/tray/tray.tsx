import { ActionIcon, Button, Loader, Title, Tooltip, UnstyledButton } from '@mantine/core';
import { useDisclosure, useHotkeys, useMediaQuery } from '@mantine/hooks';
import { IconArrowBackUp, IconLayoutSidebarRight, IconLink, IconPencil } from '@tabler/icons-react';
import { useMatchRoute } from '@tanstack/react-router';
import { useState, type ReactNode } from 'react';
import { useCluster, type ClusterView } from '../../cluster';
import { changesOf, encodeDraft, isEmpty, useDraft, useDraftState } from '../../draft';
import { useCanWrite } from '../../session';
import { copyText, countOf, Empty, Notice, useParam } from '../../ui';
import { ResilienceNotice } from '../planning/resilience/impact';
import { ApplyDialog } from './apply-dialog';
import { DraftSteps } from './draft-steps';
import { StepOutcome } from './step-outcome';
import classes from './tray.module.css';

export function Tray(): ReactNode {
  const view = useCluster();
  const store = useDraft();
  const { draft, canUndo } = useDraftState();
  const [edit] = useParam('edit');
  const [isOpen, toggle] = useOpenState(!isEmpty(draft) || edit !== undefined);
  useHotkeys([['mod+Z', () => store.undo()]]);

  if (!isOpen) {
    return (
      <aside aria-label="Draft" className={classes.folded}>
        <UnstyledButton className={classes.rail} aria-expanded={false} onClick={toggle}>
          <IconLayoutSidebarRight size={17} aria-hidden />
          <span>
            <b>Draft</b> {summaryOf(view)}
          </span>
        </UnstyledButton>
      </aside>
    );
  }

  const share = async (): Promise<void> => {
    const link = Object.assign(new URL(window.location.href), { hash: await encodeDraft(draft.steps) });
    await copyText(link.href, 'Copied a link that opens this draft.');
  };

  return (
    <aside aria-label="Draft" className={classes.tray} aria-busy={view.isStale}>
      <div className={classes.header}>
        <Title order={2}>Draft</Title>
        <output className={classes.summary}>{summaryOf(view)}</output>
        {view.isStale && <Loader className={classes.spinner} size={14} color="gray" aria-hidden />}
        {canUndo && <Tool label="Undo" onClick={() => store.undo()} icon={<IconArrowBackUp size={17} />} />}
        {!isEmpty(draft) && (
          <Tool label="Copy a link to the draft" onClick={() => void share()} icon={<IconLink size={17} />} />
        )}
        <Tool label="Fold the draft away" onClick={toggle} icon={<IconLayoutSidebarRight size={17} />} />
      </div>
      <div className={classes.body}>{view.steps.length > 0 ? <Contents /> : <NoChanges />}</div>
      {/* A link in the review that opens an editor also closes the review. */}
      {!isEmpty(draft) && <Footer key={edit} />}
    </aside>
  );
}

/** The tray is open where it has something to show, until the user says otherwise. */
function useOpenState(isInUse: boolean): [boolean, () => void] {
  const isWide = useMediaQuery('(min-width: 1100px)', true, { getInitialValueInEffect: false });
  // On the board it is open from the start, so that the cards do not shift under the first drag.
  const isOnBoard = useMatchRoute()({ to: '/clusters/$name' }) !== false;
  const byDefault = isInUse || (isWide && isOnBoard);
  const [choice, setChoice] = useState<{ against: boolean }>();
  if (choice && choice.against !== byDefault) setChoice(undefined);
  return [choice ? !byDefault : byDefault, () => setChoice(choice ? undefined : { against: byDefault })];
}

function summaryOf({ steps, result }: ClusterView): string {
  if (steps.length === 0) return '';
  const changes = countOf(changesOf(steps).length, 'change');
  return result ? `${changes} · ${countOf(result.moves.length, 'move')}` : changes;
}

function Tool({ label, icon, onClick }: { label: string; icon: ReactNode; onClick: () => void }): ReactNode {
  return (
    <Tooltip label={label}>
      <ActionIcon data-repeats aria-label={label} onClick={onClick}>
        {icon}
      </ActionIcon>
    </Tooltip>
  );
}

function NoChanges(): ReactNode {
  return (
    <Empty icon={IconPencil} title="Try anything here">
      Fail a node, drag a resource or edit a rule. Every move shows at once, and nothing is saved until you
      apply it.
    </Empty>
  );
}

function Contents(): ReactNode {
  const { result, before, error } = useCluster();
  return (
    <>
      <div className={classes.part}>
        <DraftSteps />
        <ResilienceNotice />
      </div>
      <div className={classes.part}>
        {error && (
          <Notice tone="bad" title="No preview">
            {error.message}
          </Notice>
        )}
        {result && <StepOutcome result={result} before={before} offersRescue />}
      </div>
    </>
  );
}

function Footer(): ReactNode {
  const { savedSteps } = useCluster();
  const store = useDraft();
  const { tentative } = useDraftState();
  const canWrite = useCanWrite();
  const [isReviewing, { open, close }] = useDisclosure();
  const label = savedSteps.length === 0 ? 'Nothing to save' : canWrite ? 'Review and apply' : 'Review';
  return (
    <div className={classes.footer}>
      <Button variant="default" onClick={() => store.replace([])}>
        Discard
      </Button>
      <Button flex={1} disabled={savedSteps.length === 0 || tentative.length > 0} onClick={open}>
        {label}
      </Button>
      {isReviewing && <ApplyDialog onClose={close} />}
    </div>
  );
}
