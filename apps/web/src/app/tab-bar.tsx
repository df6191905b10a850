import { Link } from '@tanstack/react-router';
import { Fragment, memo, type ReactNode } from 'react';
import { useCluster } from '../cluster';
import type { Params } from '../ui';
import classes from './frame.module.css';
import { pathOf, tabsOf, type Tab } from './tabs';

export function TabBar(): ReactNode {
  const view = useCluster();
  return (
    <nav className={classes.tabs} aria-label="Pages">
      {tabsOf(view).map((tabs, index) => (
        <Fragment key={index}>
          {index > 0 && <hr />}
          {tabs.map((tab) => (
            <TabLink key={tab.path} cluster={view.name} tab={tab} />
          ))}
        </Fragment>
      ))}
    </nav>
  );
}

const TabLink = memo(function TabLink({ cluster, tab }: { cluster: string; tab: Tab }): ReactNode {
  return (
    <Link
      className={classes.tab}
      to={pathOf(cluster, tab)}
      // An open editor stays open, so that its effect can be seen on any page.
      search={({ edit }: Params) => ({ edit })}
      activeOptions={{ exact: tab.path === '', includeSearch: false }}
    >
      <tab.icon size={15} aria-hidden />
      {tab.label}
    </Link>
  );
});
