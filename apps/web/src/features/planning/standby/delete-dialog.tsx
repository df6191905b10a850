import type { ReactNode } from 'react';
import { api, unwrap } from '../../../api';
import { FormDialog } from '../../../ui';
import { inPool, usePoolWrite } from './queries';

export function DeleteDialog({ pool, onClose }: { pool: string; onClose: () => void }): ReactNode {
  const write = usePoolWrite(
    (name) => unwrap(api.DELETE('/api/v1/clusters/{name}/node-pools/{pool}', inPool(name, pool))),
    onClose,
  );
  return (
    <FormDialog
      title={`Delete ${pool}?`}
      submitLabel="Delete"
      danger
      status={write}
      onSubmit={write.mutate}
      onClose={onClose}
    >
      Its settings are lost. Its nodes stay in the cluster.
    </FormDialog>
  );
}
