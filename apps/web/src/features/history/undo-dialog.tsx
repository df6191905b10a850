import { listOf } from '@berth/model';
import { Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { MoveList, useCluster } from '../../cluster';
import { isEmpty, useDraft, useDraftState } from '../../draft';
import { Eyebrow, FormDialog, Loaded, Notice, useShowMore } from '../../ui';
import { undoQuery, type Undo } from './queries';
import { StepList } from './step-list';

export function UndoDialog({ revision, onClose }: { revision: number; onClose: () => void }): ReactNode {
  const draft = useDraft();
  const hasDraft = !isEmpty(useDraftState().draft);
  const query = useQuery(undoQuery(useCluster(), revision));
  const steps = query.data?.steps ?? [];
  return (
    <FormDialog
      title={`Undo revision ${revision}`}
      submitLabel={hasDraft ? 'Add to the draft' : 'Draft the undo'}
      size={620}
      disabled={steps.length === 0}
      onSubmit={() => {
        draft.addSteps(steps);
        onClose();
      }}
      onClose={onClose}
    >
      <Loaded query={query}>{(undo) => <UndoPreview undo={undo} />}</Loaded>
    </FormDialog>
  );
}

function UndoPreview({ undo: { steps, conflicts, notes, preview, objection } }: { undo: Undo }): ReactNode {
  const moves = preview.flatMap((step) => step.moves);
  const [shownConflicts, moreConflicts] = useShowMore(conflicts, 4);
  const [shownNotes, moreNotes] = useShowMore(notes, 3);
  return (
    <>
      {shownConflicts.map(({ message, revisions }, index) => (
        <Notice key={index} tone="warn" title="A later change conflicts">
          {message} {revisions.length > 0 && `See revision ${listOf(revisions.map(String))}.`}
        </Notice>
      ))}
      {moreConflicts}
      {shownNotes.map((note) => (
        <Notice key={note} tone="info">
          {note}
        </Notice>
      ))}
      {moreNotes}
      {objection && (
        <Notice tone="bad" title="It cannot be applied as it stands">
          {objection.message}
        </Notice>
      )}
      {steps.length === 0 ? (
        <Text>Nothing of this entry is left to undo.</Text>
      ) : (
        <>
          <div>
            <Eyebrow>Changes</Eyebrow>
            <StepList steps={steps} />
          </div>
          {preview.length > 0 && (
            <div>
              <Eyebrow>Moves</Eyebrow>
              {moves.length > 0 ? <MoveList moves={moves} /> : <Text c="dimmed">Nothing would move.</Text>}
            </div>
          )}
          <Text c="dimmed">Nothing is written until you apply the draft.</Text>
        </>
      )}
    </>
  );
}
