import { Anchor } from '@mantine/core';
import { IconCloudOff } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { Link, Outlet } from '@tanstack/react-router';
import { isEqual } from 'es-toolkit';
import { useEffect, useState, type ReactNode } from 'react';
import { queryClient, SESSION_KEY, useIsReachable } from '../api';
import { claimDrafts } from '../draft';
import { sessionQuery } from '../session';
import { SignInPage } from '../session/sign-in-page';
import { Loaded, Tag } from '../ui';
import classes from './frame.module.css';
import { useLiveUpdates } from './use-live-updates';
import { UserMenu } from './user-menu';

/** Shows the sign-in form in place of any page, so that a link still leads where it points. */
export function SignedIn(): ReactNode {
  return (
    <Loaded query={useQuery(sessionQuery)}>
      {({ user, setupNeeded }) =>
        user ? <UserPages key={user.name} user={user.name} /> : <SignedOut setupNeeded={setupNeeded} />
      }
    </Loaded>
  );
}

/** Nothing that one user has read stays in the tab for the next. */
function forgetAnswers(): void {
  queryClient.removeQueries({ predicate: ({ queryKey }) => !isEqual(queryKey, SESSION_KEY) });
  queryClient.getMutationCache().clear();
}

function SignedOut({ setupNeeded }: { setupNeeded: boolean }): ReactNode {
  useEffect(forgetAnswers, []);
  return <SignInPage setupNeeded={setupNeeded} />;
}

function UserPages({ user }: { user: string }): ReactNode {
  // Before the first page is drawn. A sign-in in another tab changes the user with no sign-in form in between.
  useState(() => claimDrafts(user) && forgetAnswers());
  useLiveUpdates();
  return (
    <div className={classes.frame}>
      <Outlet />
    </div>
  );
}

export function PlainFrame({ children = <Outlet /> }: { children?: ReactNode }): ReactNode {
  return (
    <>
      <TopBar />
      <Main>{children}</Main>
    </>
  );
}

export function Main({ children }: { children: ReactNode }): ReactNode {
  return (
    // It scrolls, so the keyboard must be able to reach it even on a page without controls.
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex
    <main id="main" className={classes.main} tabIndex={0}>
      {children}
    </main>
  );
}

interface TopBarProps {
  /** Where the user is, after the brand. */
  place?: ReactNode;
  tools?: ReactNode;
  tabs?: ReactNode;
}

export function TopBar({ place, tools, tabs }: TopBarProps): ReactNode {
  const isReachable = useIsReachable();
  return (
    <header className={classes.top}>
      <div className={classes.bar}>
        <Anchor
          component="button"
          className={classes.skip}
          onClick={() => document.getElementById('main')?.focus()}
        >
          Skip to the page
        </Anchor>
        <Link to="/" className={classes.brand}>
          <img src="/favicon.svg" alt="" width={22} height={22} />
          <span className={classes.wide}>Berth</span>
        </Link>
        {place && <span className={classes.slash} />}
        {place}
        <div className={classes.tools}>
          {!isReachable && (
            <Tag
              tone="warn"
              icon={IconCloudOff}
              label="Reconnecting"
              title="Berth cannot be reached, so this page may be out of date."
            />
          )}
          {tools}
          <UserMenu />
        </div>
      </div>
      {tabs}
    </header>
  );
}
