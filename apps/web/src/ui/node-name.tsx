import type { ReactNode } from 'react';
import classes from './text.module.css';

const KEPT_END = 6;

/** A node's name, cut in the middle where it does not fit, since the names in a cluster often differ only at the end. */
export function NodeName({ name }: { name: string }): ReactNode {
  if (name.length <= 2 * KEPT_END) return name;
  return (
    <span className={classes.nodeName} title={name}>
      <span>{name.slice(0, -KEPT_END)}</span>
      <span>{name.slice(-KEPT_END)}</span>
    </span>
  );
}
