import { useQuery } from '@tanstack/react-query';
import { Outlet, useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { hasStatus } from '../api';
import { ClusterProvider, stateQuery, type ClusterView } from '../cluster';
import { ConnectionNotices } from '../features/connection/notices';
import { MoveDialog } from '../features/explain/move-dialog';
import { WhyDialog } from '../features/explain/why-dialog';
import { Tray } from '../features/tray/tray';
import { useSharedDraft } from '../features/tray/use-shared-draft';
import { Failure, Loading, useParam } from '../ui';
import { ClusterSwitcher } from './cluster-switcher';
import { Editor } from './editor';
import { Main, PlainFrame, TopBar } from './frame';
import classes from './frame.module.css';
import { NotFound } from './not-found';
import { Search } from './search';
import { TabBar } from './tab-bar';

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

function Workspace({ name, manager }: Pick<ClusterView, 'name' | 'manager'>): ReactNode {
  const [edit] = useParam('edit');
  const [why] = useParam('why');
  const [move] = useParam('move');
  useSharedDraft();
  return (
    <>
      <TopBar
        place={<ClusterSwitcher name={name} manager={manager} />}
        tools={<Search />}
        tabs={<TabBar />}
      />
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
