import type { TimelineEvent, TimelineTransition } from '@berth/model';
import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Soft, Tag, Warnings, type Tone } from '../../ui';
import classes from './timeline.module.css';

const KINDS: Record<TimelineEvent['kind'], { label: string; tone: Tone }> = {
  failure: { label: 'Failure', tone: 'bad' },
  cleanup: { label: 'Cleanup', tone: 'good' },
  node: { label: 'Node', tone: 'warn' },
  quorum: { label: 'Quorum', tone: 'warn' },
  edit: { label: 'Edit', tone: 'info' },
  attribute: { label: 'Attribute', tone: 'neutral' },
  dc: { label: 'DC', tone: 'neutral' },
};

interface TransitionCardProps {
  transition: TimelineTransition;
  isOpening: boolean;
  onOpen: () => void;
}

export function TransitionCard({ transition, isOpening, onOpen }: TransitionCardProps): ReactNode {
  const { at, dc, file, events, decisions, caveats } = transition;
  return (
    <article className={classes.card}>
      <header>
        <h2>
          <time dateTime={at}>{at.slice(0, 19).replace('T', ' ')}</time>
        </h2>
        <Soft>
          {file.split(/[/\\]/).at(-1)}
          {dc && ` on ${dc}`}
        </Soft>
        <Button variant="subtle" size="compact-sm" ml="auto" loading={isOpening} onClick={onOpen}>
          Open on the board
        </Button>
      </header>
      <ul>
        {events.map(({ kind, message }, index) => (
          <li key={index}>
            <Tag {...KINDS[kind]} />
            <span>{message}</span>
          </li>
        ))}
        {decisions.map(({ message, why, repeated }, index) => (
          <li key={index}>
            <Tag label={repeated ? 'Still to do' : 'Decision'} tone={repeated ? 'neutral' : 'accent'} />
            <span>
              <strong>{message}</strong> <Soft>{why}</Soft>
            </span>
          </li>
        ))}
      </ul>
      <Warnings notes={caveats} />
    </article>
  );
}
