import type { Step } from '@berth/model';
import { Button, NumberInput } from '@mantine/core';
import { IconLayoutBoard } from '@tabler/icons-react';
import { useNavigate } from '@tanstack/react-router';
import { useId, type ReactNode } from 'react';
import { ResourceLink, useCluster } from '../../cluster';
import { useDraft } from '../../draft';
import { Eyebrow, Id, Soft, Tag, useParam, useShowMore } from '../../ui';
import type { Schemas } from './ask';
import classes from './planning.module.css';

const DEFAULT_WARNING_LEVEL = 90;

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
            <li key={index}>{text}</li>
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

/** A page's description, which also says when its answers count the draft in. */
export function Scope({ children }: { children: ReactNode }): ReactNode {
  const hasDraft = useCluster().shownSteps.length > 0;
  return (
    <>
      {children} {hasDraft && <Tag tone="simulated" label="With the draft" />}
    </>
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

export function useWarningLevel(): number {
  const level = Number(useParam('warn')[0]);
  return level >= 1 && level <= 100 ? level : DEFAULT_WARNING_LEVEL;
}

export function WarningLevelInput(): ReactNode {
  const [, setLevel] = useParam('warn');
  return (
    <NumberInput
      aria-label="Warning level, in percent"
      leftSection="Warn at"
      leftSectionWidth={62}
      leftSectionProps={{ style: { fontSize: 'var(--mantine-font-size-sm)' } }}
      w={112}
      suffix="%"
      min={1}
      max={100}
      step={5}
      allowDecimal={false}
      defaultValue={useWarningLevel()}
      onChange={(level) => setLevel(level === DEFAULT_WARNING_LEVEL ? null : String(level))}
    />
  );
}
