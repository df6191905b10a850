import type { Manager } from '@berth/model';
import { useState, type ReactNode } from 'react';
import { MANAGER_NAMES } from '../../cluster';
import { FormDialog, Segments } from '../../ui';
import { ClusterNameField, isClusterName } from './name-field';
import { useCreateCluster, useOpenCluster } from './use-create-cluster';

export function EmptyClusterDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [name, setName] = useState('');
  const [manager, setManager] = useState<Manager>('proxmox');
  const create = useCreateCluster();
  const openCluster = useOpenCluster();
  return (
    <FormDialog
      title="Start an empty cluster"
      submitLabel="Create"
      status={create}
      disabled={!isClusterName(name)}
      onSubmit={() => create.mutate({ name, manager }, { onSuccess: openCluster })}
      onClose={onClose}
    >
      <ClusterNameField value={name} onChange={setName} />
      <Segments label="Cluster manager" value={manager} options={MANAGER_NAMES} onChange={setManager} />
    </FormDialog>
  );
}
