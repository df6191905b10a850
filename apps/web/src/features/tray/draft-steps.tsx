import type { StepResult } from '@berth/model';
import { Button, CloseButton, Group, Text, UnstyledButton } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useCluster } from '../../cluster';
import { useDraft, useDraftState } from '../../draft';
import { countOf, useShowMore } from '../../ui';
import { ChangeList } from './change-list';
import classes from './change-list.module.css';

/** The draft's changes, by step once there are several. */
export function DraftSteps(): ReactNode {
  const { steps, results } = useCluster();
  const store = useDraft();
  const { draft } = useDraftState();
  const [shown, more] = useShowMore(steps, Math.max(6, draft.active + 1));
  const remove = store.remove.bind(store);

  return (
    <>
      {steps.length === 1 ? (
        <ChangeList changes={steps[0]!.changes} onRemove={remove} />
      ) : (
        shown.map(({ changes }, index) => (
          <div key={index} className={classes.step} data-active={index === draft.active || undefined}>
            <Group gap={0} pr={5}>
              <UnstyledButton
                className={classes.stepButton}
                aria-pressed={index === draft.active}
                onClick={() => store.showStep(index)}
              >
                <b>Step {index + 1}</b> {gist(results[index])}
              </UnstyledButton>
              <CloseButton
                size={24}
                iconSize={14}
                aria-label={`Take out step ${index + 1}`}
                onClick={() => store.removeStep(index)}
              />
            </Group>
            {changes.length > 0 ? (
              <ChangeList changes={changes} onRemove={remove} />
            ) : (
              <Text c="dimmed">What you change next goes here.</Text>
            )}
          </div>
        ))
      )}
      {more}
      {draft.steps[draft.active]!.changes.length > 0 && (
        <Group>
          <Button
            variant="subtle"
            color="gray"
            size="compact-xs"
            leftSection={<IconPlus size={13} />}
            onClick={() => store.addSteps([{ changes: [] }])}
          >
            Add a later step
          </Button>
        </Group>
      )}
    </>
  );
}

function gist(result: StepResult | undefined): string {
  if (!result) return '';
  const moves = countOf(result.moves.length, 'move');
  return result.troubles.length > 0 ? `${moves} · ${result.troubles.length} in trouble` : moves;
}
