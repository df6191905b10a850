import { Button } from '@mantine/core';
import { IconPlus, IconSearchOff, IconStack2 } from '@tabler/icons-react';
import { useMemo, type ReactNode } from 'react';
import { editParams, keywordsOf, PLACE_LOOKS, useCluster } from '../../cluster';
import { useCanWrite } from '../../session';
import {
  ChoiceFilter,
  compareNaturally,
  DataTable,
  Empty,
  matcher,
  Page,
  SearchFilter,
  TableBar,
  useParam,
  useSelection,
  useSetParams,
} from '../../ui';
import { BulkActions } from './bulk-actions';
import { columnsOf, rowsOf, type ResourceRow } from './columns';

const STATES = Object.entries(PLACE_LOOKS).map(([value, { label }]) => ({ value, label }));
const rowKey = ({ resource }: ResourceRow): string => resource.id;

export function ResourcesPage(): ReactNode {
  const { before, after } = useCluster();
  const [query = ''] = useParam('q');
  const [state] = useParam('state');
  const [node] = useParam('node');
  const setParams = useSetParams();
  const canWrite = useCanWrite();

  const all = useMemo(() => rowsOf(before, after), [before, after]);
  const rows = useMemo(() => {
    const matches = matcher(query);
    return all.filter(
      ({ resource, place }) =>
        (!state || place?.state === state) &&
        (!node || place?.nodes.includes(node)) &&
        (!query || matches(keywordsOf(resource))),
    );
  }, [all, query, state, node]);
  const selection = useSelection(rows, rowKey);

  const add = canWrite && (
    <Button leftSection={<IconPlus size={14} />} onClick={() => setParams(editParams('resource'))}>
      New resource
    </Button>
  );
  return (
    <Page layout="fill" title="Resources" actions={add}>
      <TableBar
        noun="resource"
        shown={rows.length}
        total={all.length}
        selection={selection}
        bulkActions={<BulkActions resources={selection.rows.map(({ resource }) => resource)} />}
        filters={
          <>
            <SearchFilter label="Filter resources" />
            <ChoiceFilter param="state" label="state" options={STATES} />
            <ChoiceFilter
              param="node"
              label="node"
              options={after.cluster.nodes.map(({ name }) => name).sort(compareNaturally)}
            />
          </>
        }
      />
      <DataTable
        label="Resources"
        rows={rows}
        rowKey={rowKey}
        columns={columnsOf(after.cluster)}
        selection={canWrite ? selection : undefined}
        empty={
          all.length > 0 ? (
            <Empty icon={IconSearchOff} title="No resource matches" />
          ) : (
            <Empty icon={IconStack2} title="No resources yet">
              A resource is a service that the cluster’s manager keeps running.
            </Empty>
          )
        }
      />
    </Page>
  );
}
