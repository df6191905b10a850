import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, unwrap } from '../../api';
import { ClusterNameField, isClusterName } from '../../cluster/name-field';
import { useCreateCluster, useFreeName, useOpenCluster } from '../../cluster/new-cluster';
import { countOf, FormDialog, Notice } from '../../ui';
import { FilesInput, useFilesInput } from '../files/files-input';
import { Findings, findingsIn } from '../files/findings';

const WIDTH = 680;

/** Stores nothing until the user has read the findings, if there are any. */
export function ImportDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [name, setName] = useState(useFreeName()('my-cluster'));
  const input = useFilesInput();
  const create = useCreateCluster();
  const openCluster = useOpenCluster();
  const body = () => ({ name, files: input.files() });
  const store = (): void => create.mutate(body(), { onSuccess: openCluster });
  const trial = useMutation({
    mutationFn: () =>
      unwrap(api.POST('/api/v1/clusters', { params: { query: { dryRun: true } }, body: body() })),
    onSuccess: ({ findings }) => findings.length === 0 && store(),
  });

  if (trial.data && trial.data.findings.length > 0) {
    const { counts, findings } = trial.data;
    const back = (): void => {
      trial.reset();
      create.reset();
    };
    return (
      <FormDialog
        title={`What ${name} would hold`}
        submitLabel="Import and open the board"
        cancelLabel="Back"
        size={WIDTH}
        status={create}
        onSubmit={store}
        onClose={back}
      >
        <Notice tone="neutral">
          {countOf(counts.nodes, 'node')}, {countOf(counts.resources, 'resource')} and{' '}
          {countOf(counts.rules, 'rule')}.
        </Notice>
        <Findings findings={findings} />
      </FormDialog>
    );
  }

  const error = trial.error ?? create.error;
  const findings = findingsIn(error);
  return (
    <FormDialog
      title="Import a cluster"
      submitLabel="Import"
      size={WIDTH}
      status={{ isPending: trial.isPending || create.isPending, error: findings.length > 0 ? null : error }}
      disabled={!isClusterName(name) || !input.isReady}
      onSubmit={() => trial.mutate()}
      onClose={onClose}
    >
      <ClusterNameField value={name} onChange={setName} />
      <FilesInput input={input} />
      <Findings findings={findings} />
    </FormDialog>
  );
}
