import { IconPlugConnected } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { api, unwrap } from '../../api';
import { ClusterNameField } from '../../cluster/name-field';
import { startAfresh, useOpenCluster } from '../../cluster/new-cluster';
import { useAdministersBerth } from '../../session';
import { useParam, ActionCard } from '../../ui';
import { AccessDialog, type Access } from './access-dialog';

/** A card on the start page. */
export function ConnectCard(): ReactNode {
  const [adding, setAdding] = useParam('add');
  if (!useAdministersBerth()) return null;
  return (
    <>
      <ActionCard
        icon={IconPlugConnected}
        title="Connect to Proxmox VE"
        description="Follow a live cluster through its API, read-only at first."
        onClick={() => setAdding('connect')}
      />
      {adding === 'connect' && <ConnectDialog onClose={() => setAdding(undefined)} />}
    </>
  );
}

function ConnectDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [name, setName] = useState('');
  const openCluster = useOpenCluster();
  const connect = async (access: Access): Promise<void> => {
    await unwrap(
      api.POST('/api/v1/connections', { body: { name, ...access, writable: false, intervalSeconds: 30 } }),
    );
    startAfresh(name);
    openCluster({ name });
  };
  return (
    <AccessDialog title="Connect to Proxmox VE" submitLabel="Connect" save={connect} onClose={onClose}>
      <ClusterNameField value={name} onChange={setName} />
    </AccessDialog>
  );
}
