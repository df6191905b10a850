import { failbackInForce, listOf, type Cluster, type Group, type Place, type Resource } from '@berth/model';
import { ActionIcon, Flex } from '@mantine/core';
import { IconArrowsMove, IconPencil } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import {
  asProxmox,
  editParams,
  KIND_ICONS,
  moveParams,
  nameOf,
  PLACE_LOOKS,
  placeOf,
  RuleLink,
  rulesOf,
  useCluster,
  usesGroups,
  whyParams,
  type Snapshot,
} from '../../cluster';
import { byManager } from '../../managers';
import { useCanWrite } from '../../session';
import {
  formatBytes,
  formatNumber,
  Id,
  NodeName,
  ParamLink,
  Soft,
  Tag,
  useSetParams,
  type Column,
} from '../../ui';

export interface ResourceRow {
  resource: Resource;
  /** A Pacemaker group, clone or template has none of its own. */
  place: Place | undefined;
  was: Place | undefined;
  failback: boolean | undefined;
}

export function rowsOf(before: Snapshot, after: Snapshot): ResourceRow[] {
  const groups = new Map<string, Group>(asProxmox(after.cluster)?.groups.map((group) => [group.id, group]));
  return after.cluster.resources.map((resource) => ({
    resource,
    place: placeOf(after, resource.id),
    was: placeOf(before, resource.id),
    failback: 'failback' in resource ? failbackInForce(resource, groups) : undefined,
  }));
}

type ResourceColumn = Column<ResourceRow>;

/** A column of plain text, which sorts by what it shows. */
function textColumn(
  title: string,
  width: number | undefined,
  needs: number,
  text: (row: ResourceRow) => string | undefined,
): ResourceColumn {
  return { title, width, needs, sortBy: (row) => text(row) ?? '', cell: text };
}

const name: ResourceColumn = {
  title: 'Resource',
  sortBy: ({ resource }) => nameOf(resource) ?? resource.id,
  cell: ({ resource }) => {
    const KindIcon = KIND_ICONS[resource.kind];
    const label = <ParamLink params={whyParams(resource.id)}>{nameOf(resource) ?? resource.id}</ParamLink>;
    return <Tag quiet icon={KindIcon} label={label} />;
  },
};

const id: ResourceColumn = {
  title: 'Id',
  width: 84,
  needs: 580,
  sortBy: ({ resource }) => Number(resource.id.slice(3)),
  cell: ({ resource }) => <Id>{resource.id}</Id>,
};

const state: ResourceColumn = {
  title: 'State',
  width: 106,
  needs: 520,
  sortBy: ({ place }) => place?.state ?? '',
  cell: ({ place, resource }) => {
    if (!place) return <Soft>{resource.kind}</Soft>;
    const look = PLACE_LOOKS[place.state];
    return (
      <Tag
        {...look}
        label={resource.state === 'disabled' ? 'Disabled' : look.label}
        quiet={look.tone !== 'bad'}
      />
    );
  },
};

const nodesText = (place: Place | undefined): string => listOf(place?.nodes ?? [], 3);

const node: ResourceColumn = {
  title: 'Node',
  width: 140,
  sortBy: ({ place }) => nodesText(place),
  cell: ({ place, was }) => {
    const [from, to] = [nodesText(was), nodesText(place)];
    if (from === to) return <NodeName name={to} />;
    const route = `${from || 'none'} → ${to || 'none'}`;
    return <Tag tone="accent" label={route} title={route} />;
  },
};

function RulesCell({ id }: { id: string }): ReactNode {
  const [first, ...others] = rulesOf(useCluster().after.cluster, id);
  return (
    <>
      {first && <RuleLink id={first.id} />} {others.length > 0 && <Soft>+{others.length}</Soft>}
    </>
  );
}

function ActionsCell({ id }: { id: string }): ReactNode {
  const setParams = useSetParams();
  return (
    <Flex justify="end">
      <ActionIcon aria-label={`Move ${id}`} title="Move" onClick={() => setParams(moveParams(id))}>
        <IconArrowsMove size={15} />
      </ActionIcon>
      {useCanWrite() && (
        <ActionIcon
          aria-label={`Edit ${id}`}
          title="Edit"
          onClick={() => setParams(editParams('resource', id))}
        >
          <IconPencil size={15} />
        </ActionIcon>
      )}
    </Flex>
  );
}

const rules: ResourceColumn = {
  title: 'Rules',
  needs: 840,
  cell: ({ resource }) => <RulesCell id={resource.id} />,
};
const actions: ResourceColumn = {
  title: 'Actions',
  untitled: true,
  width: 78,
  cell: ({ resource }) => <ActionsCell id={resource.id} />,
};

function sizeColumn(
  title: string,
  field: 'cpus' | 'memory',
  format: (size: number) => string,
): ResourceColumn {
  const size = ({ resource }: ResourceRow): number | null => ('cpus' in resource ? resource[field] : null);
  return {
    title,
    width: field === 'cpus' ? 64 : 88,
    needs: 1000,
    align: 'right',
    sortBy: (row) => size(row) ?? -1,
    cell: (row) => (size(row) === null ? <Soft>–</Soft> : format(size(row)!)),
  };
}

const proxmoxColumns = (placedBy: ResourceColumn): ResourceColumn[] => [
  name,
  id,
  state,
  node,
  placedBy,
  textColumn('Failback', 80, 680, ({ failback }) => (failback ? 'On' : 'Off')),
  textColumn('Tags', 150, 1150, ({ resource }) => ('tags' in resource ? resource.tags.join(', ') : '')),
  sizeColumn('CPUs', 'cpus', formatNumber),
  sizeColumn('Memory', 'memory', formatBytes),
  actions,
];

const COLUMNS = {
  rules: proxmoxColumns(rules),
  groups: proxmoxColumns(
    textColumn('Group', undefined, 780, ({ resource }) => ('group' in resource ? resource.group : '')),
  ),
  pacemaker: [
    name,
    state,
    { ...node, width: 160 },
    textColumn('Part of', 140, 700, ({ resource }) => ('parent' in resource ? resource.parent : '')),
    textColumn('Agent', 140, 1000, ({ resource }) => ('agent' in resource ? resource.agent?.type : '')),
    rules,
    actions,
  ],
};

export function columnsOf(cluster: Cluster): ResourceColumn[] {
  return byManager(cluster, {
    proxmox: () => (usesGroups(cluster) ? COLUMNS.groups : COLUMNS.rules),
    pacemaker: () => COLUMNS.pacemaker,
  });
}
