import type { Manager } from '@berth/model';
import { Button, Text } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useCluster } from '../../cluster';
import { describeChange } from '../../draft';
import { countOf, Failure, Loading, Page, SearchFilter, Time, useParam } from '../../ui';
import classes from './history.module.css';
import { EntryDetails } from './entry-details';
import { useHistory, type Summary } from './queries';

export function HistoryPage(): ReactNode {
  const [query] = useParam('q');
  const { data: entries, error, refetch, hasNextPage, fetchNextPage, isFetchingNextPage } = useHistory(query);
  const [chosen] = useParam('revision');
  const shown = Number(chosen) || entries?.[0]?.revision;
  return (
    <Page
      title="History"
      description="Who changed what, and what moved because of it."
      layout="fill"
      actions={<SearchFilter label="Search comments and users" />}
    >
      {!entries && (error ? <Failure error={error} retry={refetch} /> : <Loading />)}
      {entries?.length === 0 && <Text c="dimmed">No entry matches.</Text>}
      {entries && entries.length > 0 && (
        <div className={classes.panes}>
          <nav className={classes.entries} aria-label="Entries">
            {entries.map((entry) => (
              <EntryLink key={entry.revision} entry={entry} isShown={entry.revision === shown} />
            ))}
            {hasNextPage && (
              <Button
                variant="subtle"
                color="gray"
                m="xs"
                loading={isFetchingNextPage}
                onClick={() => void fetchNextPage()}
              >
                Show older entries
              </Button>
            )}
          </nav>
          <div className={classes.details}>{shown && <EntryDetails key={shown} revision={shown} />}</div>
        </div>
      )}
    </Page>
  );
}

function EntryLink({ entry, isShown }: { entry: Summary; isShown: boolean }): ReactNode {
  const { revision, actor, at, counts } = entry;
  return (
    <Link
      to="."
      search={(old) => ({ ...old, revision: String(revision) })}
      className={classes.entry}
      data-shown={isShown || undefined}
    >
      <span className={classes.revision}>{revision}</span>
      <span className={classes.headline}>{headlineOf(entry, useCluster().manager)}</span>
      <span className={classes.byline}>
        {actor} · <Time at={at} precision="minute" />
        {counts.moves > 0 && ` · ${countOf(counts.moves, 'move')}`}
      </span>
    </Link>
  );
}

function headlineOf({ kind, comment, summary, firstChange, counts }: Summary, manager: Manager): string {
  if (comment) return comment;
  if (summary) return summary;
  if (kind === 'create') return 'Added the cluster';
  if (kind === 'import') return `Imported files: ${countOf(counts.edits, 'difference')}`;
  if (kind === 'sync') return `Synced: ${countOf(counts.edits, 'difference')}`;
  if (!firstChange) return 'Carried out pending moves';
  return (
    describeChange(firstChange, manager) + (counts.changes > 1 ? `, and ${counts.changes - 1} more` : '')
  );
}
