import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import classes from './text.module.css';
import type { Params } from './use-param';

interface TextProps {
  children: ReactNode;
}

/** Something a user might type, such as a resource's id. */
export function Id({ children }: TextProps): ReactNode {
  return <span className={classes.id}>{children}</span>;
}

export function Soft({ children }: TextProps): ReactNode {
  return <span className={classes.soft}>{children}</span>;
}

/** A small heading within a section or a dialog. */
export function Eyebrow({ children }: TextProps): ReactNode {
  return <h3 className={classes.eyebrow}>{children}</h3>;
}

/** A link that opens something over the current page, by its query parameters. */
export function ParamLink({ params, children }: TextProps & { params: Params }): ReactNode {
  return (
    <Link to="." search={(old) => ({ ...old, ...params })} className={classes.link}>
      {children}
    </Link>
  );
}

/** A table cell's main text with a quieter line below it. Both are cut to fit. */
export function TwoLines({ children, note }: TextProps & { note?: string }): ReactNode {
  return (
    <>
      <div className={classes.line} title={typeof children === 'string' ? children : undefined}>
        {children}
      </div>
      {note && (
        <div className={`${classes.line} ${classes.note}`} title={note}>
          {note}
        </div>
      )}
    </>
  );
}
