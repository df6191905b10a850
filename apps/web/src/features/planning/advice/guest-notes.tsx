import { Button } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Schemas } from '../../../api';
import { ResourceLink, useCluster } from '../../../cluster';
import { useDraft } from '../../../draft';
import { Notice, Soft, useShowMore } from '../../../ui';
import { ask } from '../ask';
import { withDraft } from '../use-answer';
import classes from './advice.module.css';

/** What holds for each guest of a finding. Where a strict rule helps, each can get one of its own. */
export function GuestNotes({ finding: { code, guests } }: { finding: Schemas['AdviceItem'] }): ReactNode {
  const [shown, more] = useShowMore(guests, 6);
  const { name, shownSteps } = useCluster();
  const draft = useDraft();
  const confine = useMutation({
    mutationFn: async (resource: string) => {
      const question = { recipe: { recipe: 'confine' as const, resources: [resource] } };
      const { steps, objection } = await ask('recipes', { name }, withDraft(question, shownSteps));
      if (objection) throw new Error(objection.message);
      return steps;
    },
    onSuccess: (steps) => draft.addSteps(steps),
  });
  if (guests.length === 0) return null;
  return (
    <div className={classes.guests}>
      <ul aria-label="Guests">
        {shown.map(({ resource, message, cures }) => (
          <li key={resource}>
            <span>
              <ResourceLink id={resource} /> <Soft>{message}</Soft> {cures.join(' ')}
            </span>
            {code === 'cannot-start' && guests.length > 1 && (
              <Button
                variant="default"
                size="compact-xs"
                aria-label={`Only this guest: ${resource}`}
                disabled={confine.isPending}
                onClick={() => confine.mutate(resource)}
              >
                Only this guest
              </Button>
            )}
          </li>
        ))}
      </ul>
      {more}
      {confine.error && <Notice tone="bad">{confine.error.message}</Notice>}
    </div>
  );
}
