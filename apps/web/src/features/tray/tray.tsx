import { ActionIcon, Button, Loader, Title, Tooltip, UnstyledButton } from '@mantine/core';
import { useHotkeys, useMediaQuery } from '@mantine/hooks';
import {
  IconArrowBackUp,
  IconFileText,
  IconLayoutSidebarRight,
  IconLink,
  IconPencil,
} from '@tabler/icons-react';
import { useMatchRoute, useNavigate } from '@tanstack/react-router';
import { useState, type ReactNode } from 'react';
import { useCluster, type ClusterView } from '../../cluster';
import { changesOf, encodeDraft, isEmpty, useDraft, useDraftState } from '../../draft';
import { useCanWrite } from '../../session';
import { copyText, countOf, Empty, Notice, useParam } from '../../ui';
import { ResilienceNotice } from '../planning/resilience/impact';
import { ApplyDialog } from './apply-dialog';
import { DraftConflicts, LostAnswerNotice } from './draft-notices';
import { DraftSteps } from './draft-steps';
import { StepOutcome } from './step-outcome';
import classes from './tray.module.css';
import { useApply, type Applying } from './use-apply';
import { WithheldValues } from './withheld-values';

export function Tray(): ReactNode {
  const view = useCluster();
  const store = useDraft();
  const navigate = useNavigate();
  const { draft, canUndo } = useDraftState();
  const [edit] = useParam('edit');
  const [isOpen, toggle] = useOpenState(!isEmpty(draft) || edit !== undefined);
  useHotkeys([['mod+Z', () => store.undo()]]);
  const [review, setReview] = useState<{ edit: string | undefined }>();
  // A link in the review that opens an editor also closes the review.
  if (review && (review.edit !== edit || view.savedSteps.length === 0)) setReview(undefined);
  const applying = useApply({ isReviewing: review !== undefined, onApplied: () => setReview(undefined) });
  const closeReview = (): void => {
    applying.dismissRefusal();
    setReview(undefined);
  };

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
    const link = Object.assign(new URL(window.location.href), { hash: await encodeDraft(store.export()) });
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
        {view.savedSteps.length > 0 && (
          <Tool
            label="Open the change ticket"
            onClick={() => void navigate({ to: '/clusters/$name/ticket', params: { name: view.name } })}
            icon={<IconFileText size={17} />}
          />
        )}
        <Tool label="Fold the draft away" onClick={toggle} icon={<IconLayoutSidebarRight size={17} />} />
      </div>
      <div className={classes.body}>
        {view.steps.length > 0 ? <Contents applying={review ? undefined : applying} /> : <NoChanges />}
      </div>
      {!isEmpty(draft) && <Footer applying={applying} onReview={() => setReview({ edit })} />}
      {review && <ApplyDialog applying={applying} onClose={closeReview} />}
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

/** Without `applying` while the review is open, which then tells of the write and the conflicts. */
function Contents({ applying }: { applying: Applying | undefined }): ReactNode {
  const { result, before, error, retry } = useCluster();
  const again = (
    <Button variant="default" size="compact-xs" onClick={retry}>
      Try again
    </Button>
  );
  return (
    <>
      <div className={classes.part}>
        {applying && (
          <>
            {applying.refusal && (
              <Notice tone="bad" title="Not applied">
                {applying.refusal.message}
              </Notice>
            )}
            <LostAnswerNotice lost={applying.lost} />
            <DraftConflicts />
            <WithheldValues />
          </>
        )}
        <DraftSteps />
        <ResilienceNotice />
      </div>
      <div className={classes.part}>
        {error && (
          <Notice tone="bad" title="No preview" action={again}>
            {error.message}
          </Notice>
        )}
        {result && <StepOutcome result={result} before={before} offersRescue />}
      </div>
    </>
  );
}

function Footer({ applying, onReview }: { applying: Applying; onReview: () => void }): ReactNode {
  const { savedSteps } = useCluster();
  const store = useDraft();
  const { tentative } = useDraftState();
  const canWrite = useCanWrite();
  const label = savedSteps.length === 0 ? 'Nothing to save' : canWrite ? 'Review and apply' : 'Review';
  const discard = (): void => {
    applying.dismissRefusal();
    store.replace([]);
  };
  return (
    <div className={classes.footer}>
      <Button variant="default" disabled={applying.isPending} onClick={discard}>
        Discard
      </Button>
      <Button
        flex={1}
        disabled={savedSteps.length === 0 || tentative.length > 0 || applying.isPending}
        onClick={onReview}
      >
        {applying.isPending ? 'Applying…' : label}
      </Button>
    </div>
  );
}
