import { listOf } from '@berth/model';
import { Button, FileButton, Group, SimpleGrid, TagsInput, Textarea, TextInput } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { api, inCluster, unwrap } from '../../../api';
import { FormDialog, notifyDone } from '../../../ui';
import { inPool, usePoolWrite, type StandbySettings } from './queries';

type Amounts = StandbySettings['reserve'];

interface AmountInputsProps {
  /** Finishes the labels "CPU …" and "Memory …". */
  suffix: string;
  value: Amounts;
  onChange: (amounts: Amounts) => void;
}

export function AmountInputs({ suffix, value, onChange }: AmountInputsProps): ReactNode {
  const input = (key: keyof Amounts, label: string, example: string): ReactNode => (
    <TextInput
      label={`${label} ${suffix}`}
      placeholder={`None, or such as ${example}`}
      defaultValue={value[key] === '0' ? '' : value[key]}
      onChange={(event) => onChange({ ...value, [key]: event.currentTarget.value.trim() || '0' })}
    />
  );
  return (
    <SimpleGrid cols={2} spacing="xs">
      {input('cpu', 'CPU', '500m')}
      {input('memory', 'Memory', '2Gi')}
    </SimpleGrid>
  );
}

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

export function ImportDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [manifest, setManifest] = useState('');
  const write = usePoolWrite(
    (name) =>
      unwrap(
        api.POST('/api/v1/clusters/{name}/node-pools/import', { ...inCluster(name), body: { manifest } }),
      ),
    ({ pools, notes }) => {
      notifyDone([`Imported ${listOf(pools.map(({ name }) => name))}.`, ...notes].join(' '));
      onClose();
    },
  );
  return (
    <FormDialog
      title="Import a NodeGroup"
      submitLabel="Import"
      size={600}
      status={write}
      disabled={!manifest.trim()}
      onSubmit={write.mutate}
      onClose={onClose}
    >
      <Textarea
        label="Deckhouse manifest"
        description="Such as the output of kubectl get nodegroups -o yaml. A pool of the same name is replaced, and keeps its nodes."
        data-autofocus
        rows={14}
        spellCheck={false}
        styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
        value={manifest}
        onChange={(event) => setManifest(event.currentTarget.value)}
      />
      <Group>
        <FileButton accept=".yaml,.yml,.json" onChange={(file) => void file?.text().then(setManifest)}>
          {(props) => (
            <Button variant="default" size="compact-sm" {...props}>
              Choose a file
            </Button>
          )}
        </FileButton>
      </Group>
    </FormDialog>
  );
}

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
