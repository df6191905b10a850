import type { Icon } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import classes from './tag.module.css';
import type { Tone } from './tone';

interface TagProps {
  label: ReactNode;
  tone?: Tone;
  icon?: Icon;
  /** Without a background, for a state that most rows of a table share. */
  quiet?: boolean;
  title?: string;
}

export function Tag({ label, tone = 'neutral', icon: TagIcon, quiet, title }: TagProps): ReactNode {
  return (
    <span className={classes.tag} data-tone={tone} data-quiet={quiet || undefined} title={title}>
      {TagIcon && <TagIcon size={quiet ? 15 : 13} aria-hidden />}
      {label}
    </span>
  );
}
