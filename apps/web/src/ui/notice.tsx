import type { ReactNode } from 'react';
import classes from './notice.module.css';
import { TONE_ICONS, type Tone } from './tone';

interface NoticeProps {
  tone: Tone;
  title?: ReactNode;
  /** A `compact-xs` button or a link that deals with it. */
  action?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone, title, action, children }: NoticeProps): ReactNode {
  const ToneIcon = TONE_ICONS[tone];
  return (
    <div className={classes.notice} data-tone={tone} role={tone === 'bad' ? 'alert' : 'status'}>
      <ToneIcon size={16} aria-hidden />
      <div className={classes.content}>
        <div className={classes.text}>
          {title && (
            <strong>
              {title}
              {children ? '. ' : ''}
            </strong>
          )}
          {children}
        </div>
        {action}
      </div>
    </div>
  );
}

/** What a result leaves out or calls for, as one warning each. */
export function Warnings({ notes }: { notes: readonly string[] }): ReactNode {
  return notes.map((note) => (
    <Notice key={note} tone="warn">
      {note}
    </Notice>
  ));
}
