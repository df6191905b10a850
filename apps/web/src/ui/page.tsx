import { Group, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { useId, type ReactNode } from 'react';
import classes from './page.module.css';

interface HeadingProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
}

interface PageProps extends HeadingProps {
  /** `fill` gives the window's height to a child that scrolls by itself; `narrow` suits forms. */
  layout?: 'flow' | 'fill' | 'narrow';
  children: ReactNode;
}

export function Page({ layout = 'flow', children, ...heading }: PageProps): ReactNode {
  useDocumentTitle(`${heading.title} · Berth`);
  return (
    <div className={classes.page} data-layout={layout}>
      <Heading order={1} {...heading} />
      {children}
    </div>
  );
}

/** A titled card. Its title names it as a region. */
export function Section({ children, ...heading }: HeadingProps & { children?: ReactNode }): ReactNode {
  const id = useId();
  return (
    <section className={classes.section} aria-labelledby={id}>
      <Heading order={2} id={id} {...heading} />
      {children}
    </section>
  );
}

function Heading(props: HeadingProps & { order: 1 | 2; id?: string }): ReactNode {
  const { title, description, actions, order, id } = props;
  return (
    <div className={classes.heading}>
      <div className={classes.titles}>
        <Title order={order} id={id}>
          {title}
        </Title>
        {description && <p>{description}</p>}
      </div>
      {actions && <Group gap="xs">{actions}</Group>}
    </div>
  );
}
