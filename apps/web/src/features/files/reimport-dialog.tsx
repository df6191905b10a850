import type { Manager } from '@berth/model';
import { Checkbox } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, unwrap } from '../../api';
import { DiffView, refreshCluster, useCluster } from '../../cluster';
import { FormDialog, notifyDone } from '../../ui';
import { FilesInput, useFilesInput } from './files-input';
import { Findings, findingsIn } from './findings';

const WIDTH = 680;
const HAS_HARDWARE: Record<Manager, boolean> = { proxmox: true, pacemaker: false };

/** Replaces a cluster with what its files say now, after showing the difference. */
export function ReimportDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { name, manager } = useCluster();
  const input = useFilesInput();
  const [hardwareOnly, setHardwareOnly] = useState(false);
  const [confirm, setConfirm] = useState(false);
  const send = (query: { dryRun?: boolean }, revision?: number) =>
    unwrap(
      api.PUT('/api/v1/clusters/{name}/files', {
        params: { path: { name }, query },
        body: { files: input.files(), revision, hardwareOnly, confirm },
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
      setConfirm(false);
    };
    const has = (code: string): boolean => findings.some((finding) => finding.code === code);
    return (
      <FormDialog
        title="What the import would change"
        submitLabel={has('hardware-only') ? 'Add the hardware' : 'Replace the cluster'}
        cancelLabel="Back"
        danger={has('loses-most')}
        disabled={has('loses-most') && !confirm}
        size={WIDTH}
        status={replace}
        onSubmit={() => replace.mutate(revision)}
        onClose={back}
      >
        <Findings findings={findings} />
        {has('loses-most') && (
          <Checkbox
            label="Replace it, though most of it is lost"
            checked={confirm}
            onChange={({ currentTarget }) => setConfirm(currentTarget.checked)}
          />
        )}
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
      disabled={!input.isReady}
      onSubmit={() => compare.mutate()}
      onClose={onClose}
    >
      <FilesInput input={input} manager={manager} />
      {HAS_HARDWARE[manager] && (
        <Checkbox
          label="Take only the hardware"
          description="Rules, settings and placement stay as they are in Berth."
          checked={hardwareOnly}
          onChange={({ currentTarget }) => setHardwareOnly(currentTarget.checked)}
        />
      )}
      <Findings findings={findings} />
    </FormDialog>
  );
}
