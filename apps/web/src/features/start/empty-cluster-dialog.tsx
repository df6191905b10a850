import type { Manager } from '@berth/model';
import { mapValues } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { MANAGERS } from '../../managers';
import { FormDialog, Segments } from '../../ui';
import { ClusterNameField, isClusterName } from '../../cluster/name-field';
import { useCreateCluster, useOpenCluster } from '../../cluster/new-cluster';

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
      <Segments
        label="Cluster manager"
        value={manager}
        options={mapValues(MANAGERS, (terms) => terms.name)}
        onChange={setManager}
      />
    </FormDialog>
  );
}
