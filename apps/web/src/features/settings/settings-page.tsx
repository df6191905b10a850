import { Button, Text } from '@mantine/core';
import { IconDownload, IconFileImport } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { useState, type ReactNode } from 'react';
import { api, inCluster, unwrap } from '../../api';
import { refreshCluster, useCluster, writeKey } from '../../cluster';
import { useDraft } from '../../draft';
import { useCanWrite } from '../../session';
import { Dialog, FormDialog, notifyDone, Page, Section, TextField, useParam } from '../../ui';
import { ConnectionSettings } from '../connection/settings';
import { ExportFiles } from '../files/export-files';
import { ReimportDialog } from '../files/reimport-dialog';
import { PacemakerOptions } from '../pacemaker/options';
import { ProxmoxOptionSections } from './proxmox-options';

export function SettingsPage(): ReactNode {
  const { name, connected, after } = useCluster();
  const { cluster } = after;
  const [dialog, setDialog] = useParam('dialog');
  const canWrite = useCanWrite();
  const close = (): void => setDialog(undefined);

  const fileActions = (
    <>
      {canWrite && !connected && (
        <Button
          variant="default"
          leftSection={<IconFileImport size={14} />}
          onClick={() => setDialog('import')}
        >
          Import again…
        </Button>
      )}
      <Button variant="default" leftSection={<IconDownload size={14} />} onClick={() => setDialog('export')}>
        Export…
      </Button>
    </>
  );
  const remove = (
    <Button variant="default" c="red" onClick={() => setDialog('delete')}>
      Delete…
    </Button>
  );
  return (
    <Page layout="narrow" title="Settings">
      <Section
        title="Files"
        description="The cluster as its manager reads it. An import shows the difference first."
        actions={fileActions}
      />
      <ConnectionSettings />
      {cluster.manager === 'proxmox' ? (
        <ProxmoxOptionSections cluster={cluster} />
      ) : (
        <PacemakerOptions cluster={cluster} />
      )}
      {canWrite && (
        <Section
          title="Delete this cluster"
          description="Berth forgets it and its history. The real cluster is not touched."
          actions={remove}
        />
      )}
      {dialog === 'import' && <ReimportDialog onClose={close} />}
      {dialog === 'delete' && <DeleteDialog onClose={close} />}
      {dialog === 'export' && (
        <Dialog title={`Export ${name} as stored`} size={640} onClose={close}>
          <ExportFiles />
        </Dialog>
      )}
    </Page>
  );
}

function DeleteDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { name } = useCluster();
  const [typed, setTyped] = useState('');
  const draft = useDraft();
  const navigate = useNavigate();
  const remove = useMutation({
    mutationKey: writeKey(name),
    mutationFn: () => unwrap(api.DELETE('/api/v1/clusters/{name}', inCluster(name))),
    onSuccess: async () => {
      await navigate({ to: '/' });
      draft.reset();
      notifyDone(`Deleted ${name}.`);
      await refreshCluster(name);
    },
  });
  return (
    <FormDialog
      title={`Delete ${name}?`}
      submitLabel="Delete"
      danger
      status={remove}
      disabled={typed !== name}
      onSubmit={remove.mutate}
      onClose={onClose}
    >
      <Text>Its rules and its history go with it, and this cannot be undone.</Text>
      <TextField data-autofocus label={`Type ${name} to confirm`} value={typed} onChange={setTyped} />
    </FormDialog>
  );
}
