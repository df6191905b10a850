import { Button, Text } from '@mantine/core';
import { IconArrowBackUp } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { DiffView, MoveList, useCluster } from '../../cluster';
import { Eyebrow, Loaded, Section, Time } from '../../ui';
import { entryQuery } from './queries';
import { StepList } from './step-list';
import { UndoDialog } from './undo-dialog';

export function EntryDetails({ revision }: { revision: number }): ReactNode {
  const [isUndoing, setUndoing] = useState(false);
  const undo = (
    <Button variant="default" leftSection={<IconArrowBackUp size={15} />} onClick={() => setUndoing(true)}>
      Undo…
    </Button>
  );
  return (
    <Loaded query={useQuery(entryQuery(useCluster().name, revision))}>
      {({ kind, actor, at, comment, steps, moves, diff, counts }) => (
        <Section
          title={`Revision ${revision}`}
          description={
            <>
              By {actor}, <Time at={at} precision="minute" />
            </>
          }
          actions={counts.changes + counts.edits > 0 && undo}
        >
          {comment && <Text>{comment}</Text>}
          {counts.changes > 0 && (
            <div>
              <Eyebrow>Changes</Eyebrow>
              <StepList steps={steps} />
            </div>
          )}
          {moves.length > 0 && (
            <div>
              <Eyebrow>Moves</Eyebrow>
              <MoveList moves={moves} />
            </div>
          )}
          {kind === 'create' ? (
            <Text c="dimmed">History starts here, with the cluster as it was added.</Text>
          ) : (
            <div>
              <Eyebrow>Differences</Eyebrow>
              <DiffView diff={diff} />
            </div>
          )}
          {isUndoing && <UndoDialog revision={revision} onClose={() => setUndoing(false)} />}
        </Section>
      )}
    </Loaded>
  );
}
