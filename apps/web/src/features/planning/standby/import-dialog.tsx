import { listOf } from '@berth/model';
import { Button, FileButton, Group, Textarea } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { api, inCluster, unwrap } from '../../../api';
import { FormDialog, notifyDone } from '../../../ui';
import { usePoolWrite } from './queries';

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
