import type { Step } from '@berth/model';
import { Button } from '@mantine/core';
import { IconFileDescription, IconLayoutBoard } from '@tabler/icons-react';
import { useNavigate } from '@tanstack/react-router';
import { useId, type ReactNode } from 'react';
import type { Schemas } from '../../api';
import { ReasonText, useCluster } from '../../cluster';
import { useDraft } from '../../draft';
import { useShowMore } from '../../ui';
import classes from './planning.module.css';

interface OfferProps {
  plan: Schemas['Plan'];
  /** Steps that must come first, such as the failure that a rescue follows. */
  after?: Step[];
  isBest?: boolean;
  children?: ReactNode;
}

/** A plan, with the button that puts it in the draft. */
export function Offer({ plan, after = [], isBest, children }: OfferProps): ReactNode {
  const draft = useDraft();
  const id = useId();
  const [shown, more] = useShowMore(plan.instructions, 6);
  return (
    <div className={classes.offer}>
      <div>
        <ol id={id}>
          {shown.map((text, index) => (
            <li key={index}>
              <ReasonText reason={{ message: text }} />
            </li>
          ))}
        </ol>
        {more}
        {children}
      </div>
      <Button
        variant={isBest ? 'filled' : 'default'}
        size="compact-sm"
        aria-describedby={id}
        onClick={() => draft.addSteps([...after, ...plan.steps])}
      >
        Add to draft
      </Button>
    </div>
  );
}

/** Puts steps in the draft, and opens a page that shows them. */
function useOpenWith(steps: Step[]): (to: '/clusters/$name' | '/clusters/$name/ticket') => void {
  const { name } = useCluster();
  const draft = useDraft();
  const navigate = useNavigate();
  return (to) => {
    draft.addSteps(steps);
    void navigate({ to, params: { name } });
  };
}

export function OpenOnBoard({ steps }: { steps: Step[] }): ReactNode {
  const open = useOpenWith(steps);
  return (
    <Button
      variant="default"
      leftSection={<IconLayoutBoard size={15} aria-hidden />}
      onClick={() => open('/clusters/$name')}
    >
      Open on the board
    </Button>
  );
}

export function OpenTicket({ steps }: { steps: Step[] }): ReactNode {
  const open = useOpenWith(steps);
  return (
    <Button
      variant="default"
      leftSection={<IconFileDescription size={15} aria-hidden />}
      onClick={() => open('/clusters/$name/ticket')}
    >
      Change ticket
    </Button>
  );
}
