import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, unwrap } from '../../api';
import { DiffView, refreshCluster, useCluster } from '../../cluster';
import { FormDialog, notifyDone } from '../../ui';
import { FilesInput, useFilesInput } from './files-input';
import { Findings, findingsIn } from './findings';

const WIDTH = 680;

/** Replaces a cluster with what its files say now, after showing the difference. */
export function ReimportDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { name, manager } = useCluster();
  const input = useFilesInput();
  const send = (query: { dryRun?: boolean }, revision?: number) =>
    unwrap(
      api.PUT('/api/v1/clusters/{name}/files', {
        params: { path: { name }, query },
        body: { files: input.files, revision },
      }),
    );
  const compare = useMutation({ mutationFn: () => send({ dryRun: true }) });
  const replace = useMutation({
    mutationFn: (revision: number) => send({}, revision),
    onSuccess: async () => {
      await refreshCluster(name);
      notifyDone(`Imported ${name} again.`);
      onClose();
    },
  });

  if (compare.data) {
    const { revision, findings, diff } = compare.data;
    const back = (): void => {
      compare.reset();
      replace.reset();
    };
    return (
      <FormDialog
        title="What the import would change"
        submitLabel="Replace the cluster"
        size={WIDTH}
        status={replace}
        onSubmit={() => replace.mutate(revision)}
        onClose={back}
      >
        <Findings findings={findings} />
        <DiffView diff={diff} />
      </FormDialog>
    );
  }

  const findings = findingsIn(compare.error);
  return (
    <FormDialog
      title={`Import ${name} again`}
      submitLabel="Show the difference"
      size={WIDTH}
      status={{ isPending: compare.isPending, error: findings.length > 0 ? null : compare.error }}
      disabled={input.isEmpty}
      onSubmit={() => compare.mutate()}
      onClose={onClose}
    >
      <FilesInput input={input} manager={manager} />
      <Findings findings={findings} />
    </FormDialog>
  );
}
