import { Anchor } from '@mantine/core';
import { IconCloudOff } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { Link, Outlet } from '@tanstack/react-router';
import { createContext, use, type ReactNode } from 'react';
import { sessionQuery } from '../session';
import { SignInPage } from '../session/sign-in-page';
import { Loaded, Tag } from '../ui';
import classes from './frame.module.css';
import { useLiveUpdates } from './use-live-updates';
import { UserMenu } from './user-menu';

const LiveContext = createContext(true);

/** Shows the sign-in form in place of any page, so that a link still leads where it points. */
export function SignedIn(): ReactNode {
  return (
    <Loaded query={useQuery(sessionQuery)}>
      {({ user, setupNeeded }) => (user ? <LivePages /> : <SignInPage setupNeeded={setupNeeded} />)}
    </Loaded>
  );
}

function LivePages(): ReactNode {
  return (
    <LiveContext value={useLiveUpdates()}>
      <div className={classes.frame}>
        <Outlet />
      </div>
    </LiveContext>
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
  const isLive = use(LiveContext);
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
          Berth
        </Link>
        {place && <span className={classes.slash} />}
        {place}
        <div className={classes.tools}>
          {!isLive && <Tag tone="warn" icon={IconCloudOff} label="Reconnecting" />}
          {tools}
          <UserMenu />
        </div>
      </div>
      {tabs}
    </header>
  );
}
