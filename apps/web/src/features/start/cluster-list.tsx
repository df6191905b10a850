import type { ClusterSummary } from '@berth/model';
import { Group, Loader } from '@mantine/core';
import { IconChevronRight, IconSearchOff } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { sortBy, uniq } from 'es-toolkit';
import type { ReactNode } from 'react';
import { api, unwrap, type Schemas } from '../../api';
import { clustersQuery } from '../../cluster';
import { MANAGERS } from '../../managers';
import {
  ChoiceFilter,
  compareNaturally,
  countOf,
  Empty,
  matcher,
  SearchFilter,
  Soft,
  TableBar,
  Tag,
  TONE_ICONS,
  useParam,
  useShowMore,
  type Tone,
} from '../../ui';
import { ConnectionTag, formatAge, useNow } from '../connection/freshness';
import { GRADE_LOOKS } from '../planning/looks';
import classes from './cluster-list.module.css';

type Row = ClusterSummary & Pick<Schemas['FleetEntry'], 'labels' | 'verdict' | 'pending'>;

const ASK_AGAIN_MS = 700;
const GRADES = Object.keys(GRADE_LOOKS);

function useRows(clusters: readonly ClusterSummary[]): Row[] {
  const { data, isError } = useQuery({
    // Under the list's own key, so that whatever reads that again reads this too.
    queryKey: [...clustersQuery.queryKey, 'fleet'],
    queryFn: async ({ signal }) => (await unwrap(api.GET('/api/v1/fleet', { signal }))).items,
    refetchInterval: ({ state }) => state.data?.some(({ pending }) => pending) === true && ASK_AGAIN_MS,
  });
  const entries = new Map(data?.map((entry) => [entry.name, entry]));
  return clusters.map((cluster) => {
    const entry = entries.get(cluster.name);
    const current = entry && entry.revision >= cluster.revision ? entry : undefined;
    const [verdict, pending] = [current?.verdict ?? null, !isError && (current?.pending ?? true)];
    return { ...cluster, labels: entry?.labels ?? [], verdict, pending };
  });
}

/** What is down now, then what a failure would do, then the least room. An unknown verdict is not a pass. */
function worstFirst(rows: Row[]): Row[] {
  const byName = rows.toSorted((a, b) => compareNaturally(a.name, b.name));
  return sortBy(byName, [
    ({ counts }) => Number(counts.nodes === 0),
    ({ quorate }) => Number(quorate),
    ({ counts }) => Number(counts.troubles === 0),
    ({ verdict }) => -GRADES.indexOf(verdict?.grade ?? 'not-checked'),
    ({ verdict }) => verdict?.headroom ?? Infinity,
  ]);
}

export function ClusterList({ clusters }: { clusters: readonly ClusterSummary[] }): ReactNode {
  const [query = ''] = useParam('q');
  const [label] = useParam('label');
  const now = useNow();
  const all = useRows(clusters);
  const matches = matcher(query);
  const rows = all.filter(
    ({ name, labels }) => matches([name, ...labels].join(' ')) && (!label || labels.includes(label)),
  );
  const [shown, more] = useShowMore(worstFirst(rows), 25);
  const labels = uniq(all.flatMap((row) => row.labels)).sort(compareNaturally);
  const filters = (
    <>
      <SearchFilter label="Filter clusters" />
      {(label ?? labels[0]) && <ChoiceFilter param="label" label="label" options={labels} />}
    </>
  );
  return (
    <>
      {(all.length > 1 || rows.length === 0) && (
        <TableBar noun="cluster" shown={rows.length} total={all.length} filters={filters} />
      )}
      {rows.length === 0 ? (
        <Empty icon={IconSearchOff} title="No cluster matches" />
      ) : (
        <ul className={classes.list} aria-label="Clusters">
          {shown.map((row) => (
            <ClusterRow key={row.name} row={row} now={now} />
          ))}
        </ul>
      )}
      {more}
    </>
  );
}

function ClusterRow({ row, now }: { row: Row; now: number }): ReactNode {
  const { name, labels, connected, updatedAt, counts } = row;
  return (
    <li className={classes.row}>
      <div className={classes.about}>
        <Group gap={6}>
          <Link className={classes.name} to="/clusters/$name" params={{ name }}>
            {name}
          </Link>
          {labels.map((label) => (
            <Tag key={label} label={label} />
          ))}
        </Group>
        {sizeOf(row)}
        {!connected && ` · updated ${formatAge((now - Date.parse(updatedAt)) / 1000)}`}
      </div>
      {connected && <ConnectionTag name={name} />}
      {faultsOf(row).map(([tone, label]) => (
        <Tag key={label} tone={tone} icon={TONE_ICONS[tone]} label={label} />
      ))}
      {counts.nodes > 0 && <Verdict row={row} />}
      <IconChevronRight size={16} aria-hidden />
    </li>
  );
}

function Verdict({ row: { verdict, pending } }: { row: Row }): ReactNode {
  if (pending) return <Loader size={12} color="gray" component="output" aria-label="Trying every failure" />;
  if (!verdict) return <Soft>Resilience unknown</Soft>;
  const { grade, label, message, headroom } = verdict;
  return (
    <>
      {headroom !== null && (
        <span title="What is left on the fullest node after any one failure">
          {Math.round(headroom)}% headroom
        </span>
      )}
      <Tag {...GRADE_LOOKS[grade]} label={label} title={message} />
    </>
  );
}

function sizeOf({ manager, counts: { nodes, resources, rules, groups } }: ClusterSummary): string {
  const parts = [MANAGERS[manager].name, countOf(nodes, 'node'), countOf(resources, 'resource')];
  if (rules > 0 || groups === 0) parts.push(countOf(rules, 'rule'));
  if (groups > 0) parts.push(countOf(groups, 'group'));
  return parts.join(' · ');
}

/** What is amiss right now. Only the verdict beside it may say that all is well. */
function faultsOf({ quorate, counts }: ClusterSummary): [Tone, string][] {
  const { nodes, onlineNodes, troubles, droppedRules, unsupported } = counts;
  if (nodes === 0) return [];
  const faults: [Tone, string][] = [];
  if (!quorate) faults.push(['bad', 'No quorum']);
  if (troubles > 0) faults.push(['bad', `${troubles} in trouble`]);
  if (droppedRules > 0) faults.push(['bad', countOf(droppedRules, 'dropped rule')]);
  if (onlineNodes < nodes) faults.push(['warn', `${onlineNodes} of ${nodes} nodes online`]);
  if (unsupported > 0) faults.push(['warn', 'Partly modelled']);
  return faults;
}
