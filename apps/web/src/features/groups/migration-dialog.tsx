import { listOf, type Group, type GroupsMigration, type LocationRule, type Step } from '@berth/model';
import { Stack, Table, Text } from '@mantine/core';
import { IconArrowRight } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, inCluster, unwrap } from '../../api';
import { derivedKey, labelOf, MoveList, useCluster } from '../../cluster';
import { savedSteps, useDraft } from '../../draft';
import { countOf, Eyebrow, FormDialog, Id, Loaded, Notice, Soft, useShowMore } from '../../ui';
import { ExportFiles } from '../files/export-files';
import { tiersOf, type Priorities } from '../rules/priorities';

const MIGRATE = [{ op: 'migrate-groups' } as const];

export function MigrationDialog({ onClose }: { onClose: () => void }): ReactNode {
  const view = useCluster();
  const draft = useDraft();
  const steps = savedSteps(view.shownSteps, view.simulated);
  const migration = useQuery({
    queryKey: derivedKey(view, 'groups-migration', steps),
    queryFn: ({ signal }) =>
      unwrap(
        api.POST('/api/v1/clusters/{name}/groups-migration/preview', {
          ...inCluster(view.name),
          body: { steps },
          signal,
        }),
      ),
  });
  return (
    <FormDialog
      title="Migrate groups to rules"
      submitLabel="Add to draft"
      size={820}
      disabled={!migration.data || migration.data.objection !== undefined}
      onSubmit={() => {
        draft.addSteps([{ changes: MIGRATE }]);
        onClose();
      }}
      onClose={onClose}
    >
      {steps.length > 0 && <Notice tone="info">This shows the groups as your draft leaves them.</Notice>}
      <Loaded query={migration}>{(data) => <Report migration={data} steps={steps} />}</Loaded>
    </FormDialog>
  );
}

function Report({ migration, steps }: { migration: GroupsMigration; steps: Step[] }): ReactNode {
  const { objection, moves, disabledRules, failbacks, groups } = migration;
  if (objection) return <Notice tone="bad">{objection.message}</Notice>;
  return (
    <>
      {moves.length === 0 ? (
        <Notice tone="good" title="Nothing moves">
          The rules place every resource exactly as its group does.
        </Notice>
      ) : (
        <MoveList moves={moves} />
      )}
      {disabledRules.length > 0 && (
        <Notice tone="warn">
          These suspended rules become disabled, so that they do not come into force: {listOf(disabledRules)}.
        </Notice>
      )}
      <SideBySide groups={groups} />
      <Stack gap={4}>
        <Eyebrow>Failback</Eyebrow>
        <Failbacks failbacks={failbacks} />
      </Stack>
      <Stack gap={6}>
        <Eyebrow>The resulting files, for Proxmox VE 9</Eyebrow>
        <ExportFiles steps={[...steps, { changes: MIGRATE }]} release={9} />
      </Stack>
    </>
  );
}

const nodesText = (nodes: Priorities): string =>
  tiersOf(nodes)
    .flat()
    .map((name) => (nodes[name] ? `${name}:${nodes[name]}` : name))
    .join(', ');

const groupFacts = ({ nodes, restricted, nofailback }: Group): string =>
  [nodesText(nodes), restricted && 'restricted', nofailback && 'nofailback'].filter(Boolean).join(' · ');

const ruleFacts = ({ nodes, strict, resources }: LocationRule): string =>
  [nodesText(nodes), strict && 'strict', countOf(resources.length, 'resource')].filter(Boolean).join(' · ');

function SideBySide({ groups }: Pick<GroupsMigration, 'groups'>): ReactNode {
  const [rows, more] = useShowMore(groups, 10);
  const cell = (id: string, facts: string): ReactNode => (
    <>
      <Text fw={600}>{id}</Text>
      <Soft>
        <Id>{facts}</Id>
      </Soft>
    </>
  );
  return (
    <>
      <Table layout="fixed" aria-label="Each group beside its rule">
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Group</Table.Th>
            <Table.Td w={40} />
            <Table.Th>Location rule</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map(({ group, rule }) => (
            <Table.Tr key={group.id}>
              <Table.Td>{cell(group.id, groupFacts(group))}</Table.Td>
              <Table.Td c="dimmed">
                <IconArrowRight size={16} aria-hidden />
              </Table.Td>
              <Table.Td>
                {rule ? (
                  cell(rule.id, ruleFacts(rule))
                ) : (
                  <Soft>None: a group without members is discarded.</Soft>
                )}
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {more}
    </>
  );
}

function Failbacks({ failbacks }: Pick<GroupsMigration, 'failbacks'>): ReactNode {
  const { cluster } = useCluster().after;
  if (failbacks.length === 0) return <Text c="dimmed">No resource’s failback changes.</Text>;
  return [false, true].map((value) => {
    const names = failbacks
      .filter(({ after }) => after === value)
      .map(({ resource }) => labelOf(cluster, resource));
    return (
      names.length > 0 && (
        <Text key={String(value)}>
          Failback becomes <b>{value ? 'on' : 'off'}</b> for {listOf(names, 30)}, as their groups have it now.
        </Text>
      )
    );
  });
}
