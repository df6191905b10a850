import type { NewCluster } from '@berth/model';
import { SimpleGrid, Title } from '@mantine/core';
import { IconAnchor, IconBook2, IconFileImport, IconSquarePlus, IconTimeline } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { api, unwrap } from '../../api';
import { clustersQuery } from '../../cluster';
import { useCanAddClusters } from '../../session';
import { ActionCard, Empty, Loaded, notifyFailure, Page, useParam } from '../../ui';
import { ConnectCard } from '../connection/connect';
import { ClusterList } from './cluster-list';
import { EmptyClusterDialog } from './empty-cluster-dialog';
import { ImportDialog } from './import-dialog';
import { useCreateCluster, useFreeName, useOpenCluster } from '../../cluster/new-cluster';

export function StartPage(): ReactNode {
  const clusters = useQuery(clustersQuery);
  const canWrite = useCanAddClusters();
  const isFirstVisit = canWrite && clusters.data?.length === 0;
  return (
    <Page
      layout="narrow"
      title={isFirstVisit ? 'Add your first cluster' : 'Clusters'}
      description={
        isFirstVisit &&
        'Berth shows where every service will run, and why, before you save a rule or lose a node.'
      }
    >
      <Loaded query={clusters}>
        {(items) => (
          <>
            {items.length > 0 && <ClusterList clusters={items} />}
            {items.length === 0 && !canWrite && (
              <Empty icon={IconAnchor} title="No clusters yet">
                An operator can add one.
              </Empty>
            )}
            {canWrite && <AddCluster titled={!isFirstVisit} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function AddCluster({ titled }: { titled: boolean }): ReactNode {
  const [adding, setAdding] = useParam('add');
  const navigate = useNavigate();
  const close = (): void => setAdding(undefined);
  return (
    <>
      {titled && (
        <Title order={2} mt="sm">
          Add a cluster
        </Title>
      )}
      <SimpleGrid minColWidth={230} autoFlow="auto-fit" spacing="sm">
        <ActionCard
          icon={IconFileImport}
          title="Import files"
          description="Drop an archive or the files of Proxmox VE, or a Pacemaker CIB."
          onClick={() => setAdding('import')}
        />
        <ConnectCard />
        <ActionCard
          icon={IconSquarePlus}
          title="Start empty"
          description="Plan a cluster by hand: its nodes, resources and rules."
          onClick={() => setAdding('empty')}
        />
      </SimpleGrid>
      <Title order={2} mt="sm">
        Or open an example
      </Title>
      <Examples />
      <Title order={2} mt="sm">
        Or look into an incident
      </Title>
      <ActionCard
        icon={IconTimeline}
        title="Why did it move?"
        description="Turn Pacemaker's pe-input files, or a crm_report, into a timeline of causes and decisions."
        onClick={() => void navigate({ to: '/timeline' })}
      />
      {adding === 'import' && <ImportDialog onClose={close} />}
      {adding === 'empty' && <EmptyClusterDialog onClose={close} />}
    </>
  );
}

function Examples(): ReactNode {
  const examples = useQuery({
    queryKey: ['examples'],
    queryFn: () => unwrap(api.GET('/api/v1/examples')),
    staleTime: Infinity,
  });
  const create = useCreateCluster();
  const openCluster = useOpenCluster();
  const freeName = useFreeName();
  const open = (body: NewCluster): void =>
    create.mutate(body, { onSuccess: openCluster, onError: notifyFailure });
  return (
    <Loaded query={examples}>
      {({ items }) => (
        <SimpleGrid spacing="xs">
          {items.map(({ id, title, description }) => (
            <ActionCard
              key={id}
              icon={IconBook2}
              title={title}
              description={description}
              loading={create.isPending && create.variables.example === id}
              onClick={() => open({ name: freeName(id), example: id })}
            />
          ))}
        </SimpleGrid>
      )}
    </Loaded>
  );
}
