import { TagsInput } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { api, inCluster, unwrap } from '../../../api';
import { FormDialog } from '../../../ui';
import { AmountInputs } from './amount-inputs';
import { usePoolWrite, type StandbySettings } from './queries';

export function SettingsDialog({
  settings,
  onClose,
}: {
  settings: StandbySettings;
  onClose: () => void;
}): ReactNode {
  const [body, set] = useSetState(settings);
  const write = usePoolWrite(
    (name) => unwrap(api.PUT('/api/v1/clusters/{name}/standby/settings', { ...inCluster(name), body })),
    onClose,
  );
  return (
    <FormDialog
      title="For every pool"
      submitLabel="Save"
      status={write}
      onSubmit={write.mutate}
      onClose={onClose}
    >
      <AmountInputs
        suffix="reserved on every node"
        value={body.reserve}
        onChange={(reserve) => set({ reserve })}
      />
      <TagsInput label="The cluster's zones" value={body.zones} onChange={(zones) => set({ zones })} />
    </FormDialog>
  );
}
