import { diffClusters } from '@berth/model';
import { Button, Stack, Tabs, Text } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, ApiError, inCluster, unwrap } from '../../api';
import {
  DiffView,
  previewQuery,
  refreshCluster,
  swapInState,
  useCluster,
  writeKey,
  type Preview,
} from '../../cluster';
import { changesOf, useDraft } from '../../draft';
import { useCanWrite } from '../../session';
import { countOf, Dialog, DialogFooter, Eyebrow, Loaded, Notice, notifyDone } from '../../ui';
import { ApplyFailureReport } from '../connection/interruption';
import { useLiveObjection } from '../connection/queries';
import { ExportFiles } from '../files/export-files';
import { ResilienceNotice } from '../planning/resilience/impact';
import { ChangeList } from './change-list';
import { PacemakerCommands } from './pacemaker-commands';
import { ProxmoxCommands } from './proxmox-commands';
import { StepOutcome } from './step-outcome';

/** The saved edits alone, previewed once more, and the button that writes them. */
export function ApplyDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { name, manager, connected, stored, savedSteps: steps, simulated } = useCluster();
  const draft = useDraft();
  const canWrite = useCanWrite();
  const [openedAt] = useState(stored.revision);
  const preview = useQuery(previewQuery(stored, steps));
  const liveObjection = useLiveObjection(steps);
  const objection = preview.data?.objection ?? liveObjection;
  const edits = countOf(changesOf(steps).length, 'change');

  const apply = useMutation({
    mutationKey: writeKey(name),
    mutationFn: (revision: number) =>
      unwrap(api.POST('/api/v1/clusters/{name}/changes', { ...inCluster(name), body: { steps, revision } })),
    onSuccess: async () => {
      await swapInState(name, () => draft.reset());
      notifyDone(`Applied ${edits} to ${name}.`);
    },
    onError: () => refreshCluster(name),
  });
  const isOutdated = apply.error instanceof ApiError && apply.error.code === 'stale-revision';
  const failure = isOutdated ? null : apply.error;
  const obstacle = failure ?? objection;

  return (
    <Dialog title={`${canWrite ? 'Apply' : 'Review'} ${edits}`} size={640} onClose={onClose}>
      <Stack gap="sm">
        {stored.revision !== openedAt && (apply.isIdle || isOutdated) && (
          <Notice tone="info" title="The cluster has changed">
            Someone else wrote to it meanwhile. Your draft is kept, and this is its new preview.
          </Notice>
        )}
        {simulated.size > 0 && (
          <Notice tone="simulated">
            {countOf(simulated.size, 'simulated event is', 'simulated events are')} left out. This is what the
            saved edits do alone.
          </Notice>
        )}
        <Tabs defaultValue="moves" keepMounted={false} styles={{ panel: { paddingTop: 12 } }}>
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
            {manager === 'proxmox' ? <ProxmoxCommands steps={steps} /> : <PacemakerCommands steps={steps} />}
          </Tabs.Panel>
          <Tabs.Panel value="files">
            <ExportFiles steps={steps} />
          </Tabs.Panel>
        </Tabs>
        {failure && <ApplyFailureReport error={failure} onClose={onClose} />}
        <DialogFooter notices={obstacle && <Notice tone="bad">{obstacle.message}</Notice>}>
          <Text c="dimmed" flex={1}>
            {!canWrite
              ? 'A viewer cannot apply a draft. Send its link to an operator.'
              : connected
                ? 'This changes the live cluster.'
                : 'This changes Berth’s record, and no real cluster.'}
          </Text>
          <Button variant="default" onClick={onClose}>
            Back
          </Button>
          {canWrite && (
            <Button
              loading={apply.isPending}
              disabled={!preview.data || objection !== undefined}
              onClick={() => apply.mutate(preview.data!.revision)}
            >
              Apply
            </Button>
          )}
        </DialogFooter>
      </Stack>
    </Dialog>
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
