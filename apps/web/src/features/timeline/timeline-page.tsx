import {
  countOf,
  foldQuiet,
  followResource,
  isSchedulerInput,
  type Timeline,
  type TimelineTransition,
} from '@berth/model';
import { Button, Select, Stack, Text } from '@mantine/core';
import { skipToken, useMutation, useQuery } from '@tanstack/react-query';
import { useMemo, useState, type ReactNode } from 'react';
import { api, queryClient, unwrap } from '../../api';
import { useCreateCluster, useFreeName, useOpenCluster } from '../../cluster/new-cluster';
import { CodeBlock, Notice, notifyFailure, Page, Section, useParam, useShowMore } from '../../ui';
import { DropZone, useFilesInput } from '../files/files-input';
import { Findings, findingsIn } from '../files/findings';
import type { Files } from '../files/uploads';
import classes from './timeline.module.css';
import { TransitionCard } from './transition-card';

interface Incident {
  files: Files;
  timeline: Timeline;
}

/** The server stores none of it, so the tab keeps it for the way back from a board. */
const INCIDENT = ['incident'];
const keep = (incident: Incident | null): void => void queryClient.setQueryData(INCIDENT, incident);

export function TimelinePage(): ReactNode {
  const { data: incident } = useQuery<Incident | null>({
    queryKey: INCIDENT,
    queryFn: skipToken,
    gcTime: Infinity,
  });
  return (
    <Page
      layout="narrow"
      title="An incident's timeline"
      description="What changed in a Pacemaker cluster, what its scheduler did about it, and why. Times are in UTC."
      actions={
        incident && (
          <Button variant="default" onClick={() => keep(null)}>
            Choose other files
          </Button>
        )
      }
    >
      {incident ? <Transitions {...incident} /> : <Upload />}
    </Page>
  );
}

function Upload(): ReactNode {
  const input = useFilesInput(isSchedulerInput);
  const { mutate, isPending, error } = useMutation({
    mutationFn: async (files: Files) => ({
      files,
      timeline: await unwrap(api.POST('/api/v1/timeline', { body: { files } })),
    }),
    onSuccess: keep,
  });
  const findings = findingsIn(error);
  return (
    <Section title="The scheduler's inputs">
      <Stack gap="sm">
        <Text c="dimmed">
          Bring /var/lib/pacemaker/pengine from each node that was the DC, or the archive that this makes.
          Berth stores none of it.
        </Text>
        <CodeBlock
          code={`crm_report --from "$(date -d '1 day ago' '+%F %T')" incident`}
          label="the command"
        />
        <DropZone input={input} />
        {error && findings.length === 0 && <Notice tone="bad">{error.message}</Notice>}
        <Findings findings={findings} />
        <Button
          w="fit-content"
          disabled={!input.isReady}
          loading={isPending}
          onClick={() => mutate(input.files())}
        >
          Show the timeline
        </Button>
      </Stack>
    </Section>
  );
}

function Transitions({ files, timeline: { resources, transitions, findings } }: Incident): ReactNode {
  const [chosen, follow] = useParam('resource');
  const followed = resources.find((id) => id === chosen);
  const runs = useMemo(
    () => foldQuiet(followed ? followResource(transitions, followed) : transitions),
    [transitions, followed],
  );
  const [shown, more] = useShowMore(runs, 100);
  const opening = useOpenMoment(files);
  const card = (transition: TimelineTransition): ReactNode => (
    <TransitionCard
      key={transition.file}
      transition={transition}
      isOpening={opening.file === transition.file}
      onOpen={() => opening.open(transition)}
    />
  );
  return (
    <>
      <Findings findings={findings} />
      <Select
        label="Follow one resource"
        placeholder={`All, through ${countOf(transitions.length, 'transition')}`}
        maw={320}
        searchable
        clearable
        clearButtonProps={{ 'aria-label': 'Follow all' }}
        limit={50}
        data={resources}
        value={followed ?? null}
        onChange={follow}
      />
      <ol className={classes.list} aria-label="Transitions">
        {shown.map((run) => (
          <li key={run[0]!.file}>{run[0]!.quiet ? <Folded run={run} card={card} /> : card(run[0]!)}</li>
        ))}
      </ol>
      {more}
    </>
  );
}

interface FoldedProps {
  run: TimelineTransition[];
  card: (transition: TimelineTransition) => ReactNode;
}

function Folded({ run, card }: FoldedProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const [shown, more] = useShowMore(run, 50);
  return (
    <details className={classes.folded} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{countOf(run.length, 'quiet transition')}</summary>
      {isOpen && (
        <div className={classes.list}>
          {shown.map(card)}
          {more}
        </div>
      )}
    </details>
  );
}

/** Adds the cluster as the scheduler saw it at one transition, and goes to its board. */
function useOpenMoment(files: Files): {
  file: string | undefined;
  open: (transition: TimelineTransition) => void;
} {
  const [create, openCluster, freeName] = [useCreateCluster(), useOpenCluster(), useFreeName()];
  const { mutate, isPending, variables } = useMutation({
    async mutationFn({ file, at }: TimelineTransition) {
      const holder = Object.hasOwn(files, file) ? { [file]: files[file]! } : files;
      const { cib } = await unwrap(api.POST('/api/v1/timeline/input', { body: { files: holder, file } }));
      const name = freeName(`incident-${at.slice(0, 19).replace('T', '-').replaceAll(':', '')}`);
      return create.mutateAsync({ name, files: { 'cib.xml': cib } });
    },
    onSuccess: openCluster,
    onError: notifyFailure,
  });
  return {
    file: isPending ? variables.file : undefined,
    open: (transition) => !isPending && mutate(transition),
  };
}
