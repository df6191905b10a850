import type { Action, Step } from '@berth/model';
import { Button } from '@mantine/core';
import { IconLayoutBoard } from '@tabler/icons-react';
import { useNavigate } from '@tanstack/react-router';
import { useId, type ReactNode } from 'react';
import { ReasonText, ResourceLink, useCluster } from '../../cluster';
import { useDraft } from '../../draft';
import { Eyebrow, Id, Soft, useShowMore } from '../../ui';
import type { Schemas } from './ask';
import classes from './planning.module.css';

export function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className={classes.part}>
      <Eyebrow>{title}</Eyebrow>
      {children}
    </div>
  );
}

export function Columns({ children }: { children: ReactNode }): ReactNode {
  return <div className={classes.columns}>{children}</div>;
}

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

export function OpenOnBoard({ steps }: { steps: Step[] }): ReactNode {
  const { name } = useCluster();
  const draft = useDraft();
  const navigate = useNavigate();
  const open = (): void => {
    draft.addSteps(steps);
    void navigate({ to: '/clusters/$name', params: { name } });
  };
  return (
    <Button variant="default" leftSection={<IconLayoutBoard size={15} aria-hidden />} onClick={open}>
      Open on the board
    </Button>
  );
}

export function RoleChanges({ actions }: { actions: readonly Action[] }): ReactNode {
  if (actions.length === 0) return null;
  return (
    <Part title="Changes of role">
      <ul className={classes.list}>
        {actions.map(({ resource, action, node }, index) => (
          <li key={index}>
            <ResourceLink id={resource} /> is {action}d on {node}.
          </li>
        ))}
      </ul>
    </Part>
  );
}

/** Guests by name. Those that are not HA resources have no page to link to. */
export function GuestList({ ids }: { ids: readonly string[] }): ReactNode {
  const { cluster } = useCluster().after;
  const guests = new Map(
    cluster.manager === 'proxmox' ? cluster.guests.map((guest) => [guest.id, guest]) : [],
  );
  const [shown, more] = useShowMore(ids, 8);
  const label = (id: string): ReactNode => {
    if (!guests.has(id)) return <ResourceLink id={id} />;
    const { name } = guests.get(id)!;
    return (
      <>
        {name}{' '}
        <Soft>
          <Id>{id}</Id>
        </Soft>
      </>
    );
  };
  return (
    <>
      <ul className={classes.list}>
        {shown.map((id) => (
          <li key={id}>{label(id)}</li>
        ))}
      </ul>
      {more}
    </>
  );
}
