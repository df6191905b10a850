import { Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import type { ReactNode } from 'react';
import classes from './auth-page.module.css';

interface AuthPageProps {
  title: string;
  description: string;
  /** Gives the value of each named field. */
  onSubmit: (field: (name: string) => string) => void;
  children: ReactNode;
}

/** A page with one form, for someone who is not signed in. */
export function AuthPage({ title, description, onSubmit, children }: AuthPageProps): ReactNode {
  useDocumentTitle(title);
  return (
    <main className={classes.backdrop}>
      <div className={classes.column}>
        <img src="/favicon.svg" alt="" width={40} height={40} />
        <Title order={1} mt="xs">
          {title}
        </Title>
        <p>{description}</p>
        <form
          className={classes.card}
          onSubmit={(event) => {
            event.preventDefault();
            const data = new FormData(event.currentTarget);
            onSubmit((name) => data.get(name) as string);
          }}
        >
          {children}
        </form>
      </div>
    </main>
  );
}
