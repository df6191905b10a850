import { groupRuleId, listOf, type Group, type ProxmoxCluster, type RuleState } from '@berth/model';
import { Button } from '@mantine/core';
import { IconFolders, IconPlus, IconTransform } from '@tabler/icons-react';
import { groupBy } from 'es-toolkit';
import { useMemo, type ReactNode } from 'react';
import { asProxmox, DraftedTag, editParams, RULE_LOOKS, useCluster, usesGroups } from '../../cluster';
import { useCanWrite } from '../../session';
import {
  DataTable,
  Empty,
  formatNumber,
  Page,
  ParamLink,
  Section,
  Soft,
  Tag,
  TwoLines,
  useParam,
  useSetParams,
  type Column,
} from '../../ui';
import { locationSentence } from '../rules/sentence';
import { FlagSwitch } from './flag-switch';
import { MigrationDialog } from './migration-dialog';

interface Row {
  group: Group;
  stored: Group | undefined;
  members: string[];
  standing: RuleState | undefined;
}

const COLUMNS: Column<Row>[] = [
  {
    title: 'Group',
    width: 170,
    sortBy: ({ group }) => group.id,
    cell: ({ group, stored }) => (
      <>
        <ParamLink params={editParams('group', group.id)}>{group.id}</ParamLink>{' '}
        <DraftedTag stored={stored} shown={group} />
      </>
    ),
  },
  {
    title: 'State',
    width: 124,
    cell: ({ members, standing }) =>
      members.length === 0 ? (
        <Soft>No members</Soft>
      ) : (
        <Tag {...RULE_LOOKS[standing?.state ?? 'holding']} quiet={!standing} />
      ),
  },
  {
    title: 'What it says',
    needs: 480,
    cell: ({ group: { nodes, restricted, comment }, members, standing }) => (
      <TwoLines note={standing?.message ?? comment}>
        {locationSentence(listOf(members, 3) || 'its members', { nodes, strict: restricted })}
      </TwoLines>
    ),
  },
  { title: 'Failback', width: 84, needs: 700, cell: ({ group }) => (group.nofailback ? 'Off' : 'On') },
  {
    title: 'Members',
    width: 90,
    needs: 700,
    align: 'right',
    sortBy: ({ members }) => members.length,
    cell: ({ members }) => formatNumber(members.length),
  },
];

export function GroupsPage(): ReactNode {
  const cluster = asProxmox(useCluster().after.cluster);
  if (cluster) return <Groups cluster={cluster} />;
  return (
    <Page title="Groups">
      <Empty icon={IconFolders} title="HA groups belong to Proxmox VE">
        Pacemaker’s groups are resources, and are listed with the others.
      </Empty>
    </Page>
  );
}

function Groups({ cluster }: { cluster: ProxmoxCluster }): ReactNode {
  const { stored, after } = useCluster();
  const [migrating, setMigrating] = useParam('migrate');
  const setParams = useSetParams();
  const canEdit = useCanWrite() && usesGroups(cluster);

  const rows = useMemo((): Row[] => {
    const members = new Map(
      Object.entries(groupBy(cluster.resources, ({ group = '' }) => groupRuleId(group))),
    );
    return cluster.groups.map((group) => ({
      group,
      stored: asProxmox(stored.cluster)?.groups.find(({ id }) => id === group.id),
      members: members.get(groupRuleId(group.id))?.map(({ id, name }) => name ?? id) ?? [],
      standing: after.ruleStates.find(({ id }) => id === groupRuleId(group.id)),
    }));
  }, [cluster, stored, after]);

  const actions = (
    <>
      {canEdit && (
        <Button
          variant="default"
          leftSection={<IconPlus size={14} />}
          onClick={() => setParams(editParams('group'))}
        >
          New group
        </Button>
      )}
      {rows.length > 0 && (
        <Button leftSection={<IconTransform size={14} />} onClick={() => setMigrating('1')}>
          Migrate to rules…
        </Button>
      )}
    </>
  );
  return (
    <Page layout="fill" title="Groups" actions={actions}>
      <Section title="Groups or location rules">
        <FlagSwitch cluster={cluster} />
      </Section>
      <DataTable
        label="Groups"
        rows={rows}
        rowKey={({ group }) => group.id}
        columns={COLUMNS}
        rowHeight={50}
        empty={
          <Empty icon={IconFolders} title="No groups">
            {usesGroups(cluster)
              ? 'A group lists the nodes that its members run on.'
              : 'Location rules do their job in this cluster.'}
          </Empty>
        }
      />
      {migrating && <MigrationDialog onClose={() => setMigrating(undefined)} />}
    </Page>
  );
}
