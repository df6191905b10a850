import { diffClusters } from '@berth/model';
import { Button, List, Stack, Tabs, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { difference } from 'es-toolkit';
import { useMemo, useState, type ReactNode } from 'react';
import { ApiError } from '../../api';
import { DiffView, previewQuery, useCluster, type Preview } from '../../cluster';
import { changesOf, useDraftState } from '../../draft';
import { useCanWrite } from '../../session';
import { countOf, Dialog, DialogFooter, Eyebrow, Loaded, Notice, useShowMore } from '../../ui';
import { ApplyFailureReport } from '../connection/interruption';
import { useLiveObjection } from '../connection/queries';
import { ExportFiles } from '../files/export-files';
import { ResilienceNotice } from '../planning/resilience/impact';
import { ChangeList } from './change-list';
import { Commands } from './commands';
import { CommentField } from './comment-field';
import { DraftConflicts, LostAnswerNotice } from './draft-notices';
import { reviewFacts } from './review-facts';
import { StepOutcome } from './step-outcome';
import type { Applying } from './use-apply';

/** The saved edits alone, previewed once more, and the button that writes exactly what the user has read. */
export function ApplyDialog({ applying, onClose }: { applying: Applying; onClose: () => void }): ReactNode {
  const { manager, connected, stored, savedSteps: steps, simulated } = useCluster();
  const { conflicts } = useDraftState();
  const canWrite = useCanWrite();
  const preview = useQuery(previewQuery(stored, steps));
  const liveObjection = useLiveObjection(steps);
  const objection = preview.data?.objection ?? liveObjection;
  const edits = countOf(changesOf(steps).length, 'change');

  // A preview of a later revision is only on its way to being replaced.
  const current = preview.data?.revision === stored.revision ? preview.data : undefined;
  const facts = useMemo(() => current && reviewFacts(steps, current, manager), [steps, current, manager]);
  const [read, setRead] = useState<string[]>();
  if (facts && !read) setRead(facts);
  const [added, gone] = facts && read ? [difference(facts, read), difference(read, facts)] : [[], []];
  const isUnread = added.length + gone.length > 0;

  const { refusal } = applying;
  const wasOvertaken = refusal instanceof ApiError && refusal.code === 'stale-revision';
  const failure = wasOvertaken ? null : refusal;
  const obstacle = failure ?? objection;
  const notices = (
    <>
      <LostAnswerNotice lost={applying.lost} />
      {wasOvertaken && (
        <Notice tone="warn" title="Nothing was applied">
          Someone else wrote to the cluster at that moment.{' '}
          {facts && !isUnread && 'The draft does what this review says, so you can apply it again.'}
        </Notice>
      )}
      {obstacle && <Notice tone="bad">{obstacle.message}</Notice>}
    </>
  );

  return (
    <Dialog title={`${canWrite ? 'Apply' : 'Review'} ${edits}`} size={640} onClose={onClose}>
      <Stack gap="sm">
        <DraftConflicts />
        {isUnread && <ReviewChanges added={added} gone={gone} onRead={() => setRead(facts)} />}
        {simulated.size > 0 && (
          <Notice tone="simulated">
            {countOf(simulated.size, 'simulated event is', 'simulated events are')} left out. This is what the
            saved edits do alone.
          </Notice>
        )}
        <Tabs
          defaultValue="moves"
          keepMounted={false}
          styles={{ panel: { paddingTop: 12 }, tab: { paddingInline: 12 } }}
        >
          <Tabs.List>
            <Tabs.Tab value="moves">Moves</Tabs.Tab>
            <Tabs.Tab value="diff">Differences</Tabs.Tab>
            <Tabs.Tab value="commands">Commands</Tabs.Tab>
            <Tabs.Tab value="files">Files</Tabs.Tab>
          </Tabs.List>
          <Tabs.Panel value="moves">
            <Loaded query={preview}>{(data) => <StepByStep preview={data} />}</Loaded>
          </Tabs.Panel>
          <Tabs.Panel value="diff">
            <Loaded query={preview}>
              {({ snapshots }) => <DiffView diff={diffClusters(stored.cluster, snapshots.at(-1)!.cluster)} />}
            </Loaded>
          </Tabs.Panel>
          <Tabs.Panel value="commands">
            <Commands steps={steps} />
          </Tabs.Panel>
          <Tabs.Panel value="files">
            <ExportFiles steps={steps} />
          </Tabs.Panel>
        </Tabs>
        {canWrite && <CommentField />}
        {failure && <ApplyFailureReport error={failure} onClose={onClose} />}
        <DialogFooter notices={notices}>
          <Text c="dimmed" flex={1}>
            {!canWrite
              ? 'A viewer cannot apply a draft. Send its link to an operator.'
              : isUnread || conflicts.length > 0
                ? 'Apply waits for your answer at the top.'
                : connected
                  ? 'This changes the live cluster.'
                  : 'This changes Berth’s record, and no real cluster.'}
          </Text>
          <Button variant="default" onClick={onClose}>
            Back
          </Button>
          {canWrite && (
            <Button
              loading={applying.isPending}
              disabled={!current || objection !== undefined || isUnread || conflicts.length > 0}
              onClick={() => applying.apply(steps, stored.revision)}
            >
              Apply
            </Button>
          )}
        </DialogFooter>
      </Stack>
    </Dialog>
  );
}

interface ReviewChangesProps {
  added: string[];
  gone: string[];
  onRead: () => void;
}

/** How the review differs from what the user has read. Its button is far from Apply, so no click meant for that hits it. */
function ReviewChanges({ added, gone, onRead }: ReviewChangesProps): ReactNode {
  const lines = [...added.map((fact) => ['New', fact]), ...gone.map((fact) => ['No longer', fact])];
  const [shown, more] = useShowMore(lines, 8);
  return (
    <Notice tone="warn" title="The cluster has changed">
      The draft no longer does what you have read.
      <List size="sm" my={6} aria-label="What is different">
        {shown.map(([mark, fact], index) => (
          <List.Item key={index}>
            <b>{mark}:</b> {fact}
          </List.Item>
        ))}
      </List>
      {more}
      <Button variant="default" size="compact-xs" onClick={onRead}>
        I have read this
      </Button>
    </Notice>
  );
}

function StepByStep({ preview: { results, snapshots } }: { preview: Preview }): ReactNode {
  const { savedSteps } = useCluster();
  return (
    <Stack gap="sm">
      {results.map((result, index) => (
        <Stack key={index} gap="xs">
          {results.length > 1 && <Eyebrow>Step {index + 1}</Eyebrow>}
          <ChangeList changes={savedSteps[index]!.changes} />
          <StepOutcome result={result} before={snapshots[index]!} />
        </Stack>
      ))}
      <ResilienceNotice />
    </Stack>
  );
}
