import { Button } from '@mantine/core';
import { IconDownload, IconFileImport } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useCluster } from '../../cluster';
import { byManager } from '../../managers';
import { useCanWrite } from '../../session';
import { Dialog, Page, Section, useParam } from '../../ui';
import { ConnectionSettings } from '../connection/settings';
import { ExportFiles } from '../files/export-files';
import { ReimportDialog } from '../files/reimport-dialog';
import { CopySection } from './copy-section';
import { DeleteClusterDialog } from './delete-dialog';
import { LabelsSection } from './labels-section';
import { PacemakerOptionSections } from './pacemaker-options';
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
      <LabelsSection />
      {canWrite && <CopySection />}
      {byManager(cluster, {
        proxmox: (proxmox) => <ProxmoxOptionSections cluster={proxmox} />,
        pacemaker: (pacemaker) => <PacemakerOptionSections cluster={pacemaker} />,
      })}
      {canWrite && (
        <Section
          title="Delete this cluster"
          description="Berth forgets it and its history. The real cluster is not touched."
          actions={remove}
        />
      )}
      {dialog === 'import' && <ReimportDialog onClose={close} />}
      {dialog === 'delete' && <DeleteClusterDialog onClose={close} />}
      {dialog === 'export' && (
        <Dialog title={`Export ${name} as stored`} size={640} onClose={close}>
          <ExportFiles />
        </Dialog>
      )}
    </Page>
  );
}
