import type { Manager } from '@berth/model';
import { Button, Menu } from '@mantine/core';
import { IconCheck, IconSelector } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { Link, Outlet, useParams } from '@tanstack/react-router';
import { Fragment, memo, type ReactNode } from 'react';
import { hasStatus } from '../api';
import { ClusterProvider, clustersQuery, MANAGER_NAMES, stateQuery, useCluster, type Tab } from '../cluster';
import { ConnectionBadge } from '../features/connection/freshness';
import { ConnectionNotices } from '../features/connection/notices';
import { MoveDialog } from '../features/explain/move-dialog';
import { WhyDialog } from '../features/explain/why-dialog';
import { Tray } from '../features/tray/tray';
import { useSharedDraft } from '../features/tray/use-shared-draft';
import { Failure, Loading, Tag, useParam, type Params } from '../ui';
import { Editor } from './editor';
import { Main, PlainFrame, TopBar } from './frame';
import classes from './frame.module.css';
import { NotFound } from './not-found';
import { Search } from './search';
import { pathOf, tabsOf } from './tabs';

export function ClusterFrame(): ReactNode {
  const name = useParams({ strict: false, select: (params) => params.name ?? '' });
  const { data, error, refetch } = useQuery(stateQuery(name));
  const isGone = hasStatus(error, 404);
  if (data && !isGone) {
    return (
      <ClusterProvider key={name} stored={data}>
        <Workspace name={name} manager={data.cluster.manager} />
      </ClusterProvider>
    );
  }
  return (
    <PlainFrame>
      {isGone ? (
        <NotFound what="cluster" />
      ) : error ? (
        <Failure error={error} retry={refetch} />
      ) : (
        <Loading label={`Opening ${name}`} />
      )}
    </PlainFrame>
  );
}

interface Identity {
  name: string;
  manager: Manager;
}

function Workspace({ name, manager }: Identity): ReactNode {
  const [edit] = useParam('edit');
  const [why] = useParam('why');
  const [move] = useParam('move');
  useSharedDraft();
  return (
    <>
      <TopBar place={<ClusterSwitcher name={name} manager={manager} />} tools={<Search />} tabs={<Tabs />} />
      <div className={classes.workspace}>
        <Main>
          <div className={classes.notices}>
            <ConnectionNotices />
          </div>
          <Outlet />
        </Main>
        {edit && (
          <div className={classes.editor}>
            <Editor key={edit} target={edit} />
          </div>
        )}
        <div className={classes.tray}>
          <Tray />
        </div>
      </div>
      {why && <WhyDialog key={why} id={why} />}
      {move && <MoveDialog key={move} id={move} />}
    </>
  );
}

function ClusterSwitcher({ name, manager }: Identity): ReactNode {
  return (
    <>
      <Menu position="bottom-start" width={240}>
        <Menu.Target>
          <Button
            variant="subtle"
            color="gray"
            c="var(--ink)"
            px="xs"
            rightSection={<IconSelector size={14} />}
          >
            {name}
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          <ClusterItems current={name} />
          <Menu.Divider />
          <Menu.Item component={Link} to="/">
            All clusters
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      <Tag label={MANAGER_NAMES[manager]} />
      <ConnectionBadge />
    </>
  );
}

function ClusterItems({ current }: { current: string }): ReactNode {
  return useQuery(clustersQuery).data?.map(({ name }) => (
    <Menu.Item
      key={name}
      component={Link}
      to={`/clusters/${name}`}
      rightSection={name === current && <IconCheck size={14} />}
    >
      {name}
    </Menu.Item>
  ));
}

function Tabs(): ReactNode {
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
