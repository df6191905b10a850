import { TagsInput } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { api, inCluster, unwrap } from '../../../api';
import { FormDialog } from '../../../ui';
import { AmountInputs } from './amount-inputs';
import { useMergingSave } from './merging-save';
import { usePoolWrite, type StandbySettings } from './queries';

export function SettingsDialog({
  settings,
  onClose,
}: {
  settings: StandbySettings;
  onClose: () => void;
}): ReactNode {
  const [fields, set] = useSetState(settings);
  const { merged, notice } = useMergingSave(settings);
  const write = usePoolWrite(
    async (name) => {
      const stored = await unwrap(api.GET('/api/v1/clusters/{name}/standby/settings', inCluster(name)));
      const body = merged(fields, stored);
      return (
        body && unwrap(api.PUT('/api/v1/clusters/{name}/standby/settings', { ...inCluster(name), body }))
      );
    },
    (saved) => saved && onClose(),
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
        value={fields.reserve}
        onChange={(reserve) => set({ reserve })}
      />
      <TagsInput label="The cluster's zones" value={fields.zones} onChange={(zones) => set({ zones })} />
      {notice}
    </FormDialog>
  );
}
