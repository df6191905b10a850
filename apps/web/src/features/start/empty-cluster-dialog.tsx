import { managerSchema, type Manager } from '@berth/model';
import { TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { MANAGER_NAMES } from '../../cluster';
import { FormDialog, Segments } from '../../ui';
import { nameProblem, useCreateCluster, useOpenCluster } from './use-create-cluster';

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
      disabled={name === '' || nameProblem(name) !== undefined}
      onSubmit={() => create.mutate({ name, manager }, { onSuccess: openCluster })}
      onClose={onClose}
    >
      <TextInput
        data-autofocus
        label="Name"
        value={name}
        error={nameProblem(name)}
        onChange={(event) => setName(event.currentTarget.value.trim())}
      />
      <Segments
        label="Cluster manager"
        value={manager}
        options={managerSchema.options.map((value) => ({ value, label: MANAGER_NAMES[value] }))}
        onChange={setManager}
      />
    </FormDialog>
  );
}
