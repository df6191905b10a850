import { Button } from '@mantine/core';
import { IconFileImport, IconPlus, IconServer2 } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { useCanWrite } from '../../../session';
import { Empty, Loaded, Section } from '../../../ui';
import { PlanningPage } from '../planning-page';
import { WarningLevelInput } from '../warning-level';
import { ImportDialog } from './import-dialog';
import { PoolCard } from './pool-card';
import { PoolDialog } from './pool-dialog';
import { useStandby, type StandbySettings } from './queries';
import { SettingsDialog } from './settings-dialog';

export function StandbyPage(): ReactNode {
  const query = useStandby();
  const canWrite = useCanWrite();
  const [dialog, setDialog] = useState<'pool' | 'import' | 'settings'>();
  const close = (): void => setDialog(undefined);
  const hasPools = Boolean(query.data?.pools.length);
  const additions = canWrite && (
    <>
      <Button
        variant="default"
        leftSection={<IconFileImport size={15} aria-hidden />}
        onClick={() => setDialog('import')}
      >
        Import a NodeGroup
      </Button>
      <Button leftSection={<IconPlus size={15} aria-hidden />} onClick={() => setDialog('pool')}>
        New pool
      </Button>
    </>
  );
  const actions = hasPools && (
    <>
      <WarningLevelInput />
      {additions}
    </>
  );
  const editSettings = canWrite && (
    <Button variant="default" onClick={() => setDialog('settings')}>
      Change
    </Button>
  );
  return (
    <PlanningPage
      title="Standby"
      description="How many spare nodes each pool keeps, and how many more it needs."
      actions={actions}
    >
      <Loaded query={query}>
        {({ pools, settings }) => (
          <>
            {pools.length === 0 && (
              <Empty icon={IconServer2} title="No node pools yet" actions={additions}>
                A pool is a set of like nodes that can grow. Berth works out its standby count, and how many
                nodes it needs to survive failures.
              </Empty>
            )}
            {pools.map((entry) => (
              <PoolCard key={entry.pool.name} {...entry} pools={pools.map(({ pool }) => pool)} />
            ))}
            {hasPools && (
              <Section title="For every pool" description={describe(settings)} actions={editSettings} />
            )}
            {dialog === 'pool' && <PoolDialog pools={pools.map(({ pool }) => pool)} onClose={close} />}
            {dialog === 'import' && <ImportDialog onClose={close} />}
            {dialog === 'settings' && <SettingsDialog settings={settings} onClose={close} />}
          </>
        )}
      </Loaded>
    </PlanningPage>
  );
}

function describe({ reserve, zones }: StandbySettings): string {
  const fallback = zones.length > 0 ? `the zones ${zones.join(', ')}` : 'one zone';
  return `Every node reserves ${reserve.cpu} CPU and ${reserve.memory} memory. A pool that names no zones has ${fallback}.`;
}
