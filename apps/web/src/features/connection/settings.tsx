import { Button, NativeSelect, Switch, Text } from '@mantine/core';
import { uniq } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { api, unwrap, type Schemas } from '../../api';
import { useCluster } from '../../cluster';
import { useHasRole } from '../../session';
import { countOf, FormDialog, Id, Notice, notifyFailure, Section, Soft, useShowMore } from '../../ui';
import { AccessDialog } from './access-dialog';
import classes from './connection.module.css';
import { formatAge } from './freshness';
import { HardwareSection } from './hardware';
import { PredictionsSection } from './predictions';
import { useConnection, useConnectionAction, type Connection } from './queries';
import { UploadTimerSection } from './upload-timer';

type Settings = Schemas['ConnectionSettings'];

const INTERVALS = [10, 30, 60, 300, 3600];

const PLACES_BY = {
  groups: 'with groups',
  'unconverted-groups': 'with groups that it has not converted to rules yet',
  rules: 'with rules',
};

/** Sections of the settings page. */
export function ConnectionSettings(): ReactNode {
  const connection = useConnection();
  if (!useCluster().connected) return <UploadTimerSection />;
  return (
    connection && (
      <>
        <ConnectionSection connection={connection} />
        <HardwareSection facts={connection.facts} />
        <PredictionsSection />
      </>
    )
  );
}

function ConnectionSection({ connection }: { connection: Connection }): ReactNode {
  const isAdministrator = useHasRole('administrator');
  const [dialog, setDialog] = useState<'access' | 'disconnect'>();
  const close = (): void => setDialog(undefined);
  const save = useConnectionAction((cluster, body: Settings) =>
    unwrap(api.PATCH('/api/v1/clusters/{name}/connection', { ...cluster, body })),
  );
  const change = (settings: Settings): void => save.mutate(settings, { onError: notifyFailure });
  const { writable, intervalSeconds, may } = { ...connection, ...(save.isPending && save.variables) };
  const [findings, moreFindings] = useShowMore(connection.findings, 3);

  const actions = isAdministrator && (
    <>
      <Button variant="default" onClick={() => setDialog('access')}>
        Change addresses or token
      </Button>
      <Button variant="default" onClick={() => setDialog('disconnect')}>
        Disconnect
      </Button>
    </>
  );
  return (
    <Section title="Connection" description="This cluster mirrors a live one." actions={actions}>
      <Details connection={connection} />
      {findings.map(({ message }) => (
        <Notice key={message} tone="warn">
          {message}
        </Notice>
      ))}
      {moreFindings}
      <NativeSelect
        label="Sync every"
        w={160}
        disabled={!isAdministrator}
        data={uniq([...INTERVALS, intervalSeconds]).map((seconds) => ({
          value: String(seconds),
          label: seconds % 60 === 0 ? countOf(seconds / 60, 'minute') : countOf(seconds, 'second'),
        }))}
        value={intervalSeconds}
        onChange={({ target }) => change({ intervalSeconds: Number(target.value) })}
      />
      <Switch
        label="Let operators apply drafts to the live cluster"
        description="While this is off, Berth only reads. Simulated failures are never sent."
        disabled={!isAdministrator}
        checked={writable}
        onChange={({ target }) => change({ writable: target.checked })}
      />
      {writable && !may.editHa && (
        <Notice tone="warn" title="The token can only read">
          To write, it needs Sys.Console on /, and Sys.Modify for the scheduler’s options.
        </Notice>
      )}
      {dialog === 'access' && (
        <AccessDialog
          title="Change addresses or token"
          submitLabel="Save"
          current={connection}
          save={(access) => save.mutateAsync(access).then(close)}
          onClose={close}
        />
      )}
      {dialog === 'disconnect' && <DisconnectDialog onClose={close} />}
    </Section>
  );
}

function Details({ connection }: { connection: Connection }): ReactNode {
  const { liveName, release, addresses, address, trust, tokenId, ageSeconds } = connection;
  return (
    <dl className={classes.facts}>
      <dt>Cluster</dt>
      <dd>
        {liveName ?? 'A lone host'}{' '}
        <Soft>
          · Proxmox VE {release.version}, {PLACES_BY[release.placesBy]}
        </Soft>
      </dd>
      <dt>Addresses</dt>
      <dd>
        {addresses.map((each) => (
          <div key={each}>
            <Id>{new URL(each).host}</Id> {each === address && <Soft>· read {formatAge(ageSeconds)}</Soft>}
          </div>
        ))}
      </dd>
      <dt>Trusted by</dt>
      <dd>
        {trust.by === 'fingerprints'
          ? countOf(trust.fingerprints.length, 'confirmed fingerprint')
          : trust.by === 'ca'
            ? 'The given CA'
            : 'The system CAs'}
      </dd>
      <dt>Token</dt>
      <dd>
        <Id>{tokenId}</Id>
      </dd>
    </dl>
  );
}

function DisconnectDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { name } = useCluster();
  const disconnect = useConnectionAction((cluster) =>
    unwrap(api.DELETE('/api/v1/clusters/{name}/connection', cluster)),
  );
  return (
    <FormDialog
      title={`Disconnect ${name}`}
      submitLabel="Disconnect"
      danger
      status={disconnect}
      onSubmit={() => disconnect.mutate()}
      onClose={onClose}
    >
      <Text>
        Berth forgets the token, and keeps the cluster and its history as a standalone record. The live
        cluster is not touched.
      </Text>
    </FormDialog>
  );
}
