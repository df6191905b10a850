import { useState, type ReactNode } from 'react';
import { countOf, FormDialog, Notice } from '../../ui';
import { FilesInput, useFilesInput } from '../files/files-input';
import { Findings, findingsIn } from '../files/findings';
import { ClusterNameField, isClusterName } from './name-field';
import { useCreateCluster, useFreeName, useOpenCluster } from './use-create-cluster';

export function ImportDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [name, setName] = useState(useFreeName()('my-cluster'));
  const input = useFilesInput();
  const create = useCreateCluster();
  const openCluster = useOpenCluster();

  if (create.data && create.data.findings.length > 0) {
    const { counts, findings } = create.data;
    return (
      <FormDialog
        title={`Imported ${name}`}
        submitLabel="Open the board"
        size={680}
        onSubmit={() => openCluster({ name })}
        onClose={onClose}
      >
        <Notice tone="good">
          {countOf(counts.nodes, 'node')}, {countOf(counts.resources, 'resource')} and{' '}
          {countOf(counts.rules, 'rule')}, with {countOf(findings.length, 'finding')}.
        </Notice>
        <Findings findings={findings} />
      </FormDialog>
    );
  }

  const findings = findingsIn(create.error);
  return (
    <FormDialog
      title="Import a cluster"
      submitLabel="Import"
      size={680}
      status={{ isPending: create.isPending, error: findings.length > 0 ? null : create.error }}
      disabled={!isClusterName(name) || input.isEmpty}
      onSubmit={() =>
        create.mutate(
          { name, files: input.files },
          { onSuccess: (cluster) => cluster.findings.length === 0 && openCluster(cluster) },
        )
      }
      onClose={onClose}
    >
      <ClusterNameField value={name} onChange={setName} />
      <FilesInput input={input} />
      <Findings findings={findings} />
    </FormDialog>
  );
}
