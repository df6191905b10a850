import { IconSearchOff } from '@tabler/icons-react';
import { useMemo, type ReactNode } from 'react';
import { FirstStep, keywordsOf, placeOf, useCluster } from '../../cluster';
import {
  ChoiceFilter,
  compareNaturally,
  Empty,
  matcher,
  Page,
  SearchFilter,
  TableBar,
  useParam,
} from '../../ui';
import { HeatMap, Legend } from './heat-map';

export function ScoresPage(): ReactNode {
  const { after, result } = useCluster();
  const [query = ''] = useParam('q');
  const [only] = useParam('only');

  const placed = useMemo(() => after.cluster.resources.filter(({ id }) => placeOf(after, id)), [after]);
  const nodes = useMemo(() => after.cluster.nodes.map(({ name }) => name).sort(compareNaturally), [after]);
  const resources = useMemo(() => {
    const matches = matcher(query);
    const wanted =
      only &&
      new Set((only === 'moved' ? (result?.moves ?? []) : after.troubles).map(({ resource }) => resource));
    return placed
      .filter((resource) => (!wanted || wanted.has(resource.id)) && (!query || matches(keywordsOf(resource))))
      .map(({ id }) => id);
  }, [placed, query, only, result, after]);

  const filters = (
    <>
      <SearchFilter label="Filter resources" />
      <ChoiceFilter
        param="only"
        label="resource"
        options={[
          { value: 'moved', label: 'Moved by the draft' },
          { value: 'trouble', label: 'In trouble' },
        ]}
      />
    </>
  );
  return (
    <Page layout="fill" title="Scores" actions={placed.length > 0 && <Legend />}>
      <TableBar noun="resource" shown={resources.length} total={placed.length} filters={filters} />
      {placed.length === 0 ? (
        <FirstStep>
          Once the cluster has resources, this shows what the manager makes of every node for each of them.
        </FirstStep>
      ) : resources.length === 0 ? (
        <Empty icon={IconSearchOff} title="No resource matches" />
      ) : (
        <HeatMap resources={resources} nodes={nodes} />
      )}
    </Page>
  );
}
