import { Group, MultiSelect, NativeSelect, Text, TextInput } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { useMutation, useQuery } from '@tanstack/react-query';
import { uniq } from 'es-toolkit';
import { useState, type ChangeEvent, type ReactNode } from 'react';
import { api, unwrap, type Schemas } from '../../api';
import { clustersQuery } from '../../cluster';
import { CountField, FormDialog } from '../../ui';
import { SecretDialog } from '../accounts/secret-dialog';
import { refreshNotifications, withId, type Notification } from './queries';

const CHANNELS = [
  { value: 'plain', label: 'Webhook, also for Slack or Mattermost' },
  { value: 'teams', label: 'Webhook of a Teams workflow' },
  { value: 'mail', label: 'Mail' },
] as const;

const ENCRYPTIONS = [
  { value: 'starttls', label: 'STARTTLS', port: 587 },
  { value: 'tls', label: 'TLS', port: 465 },
  { value: 'none', label: 'None', port: 25 },
] as const;

const BLANK = { name: '', url: '', host: '', user: '', password: '', from: '', to: '' };

interface Form extends Record<keyof typeof BLANK, string> {
  channel: (typeof CHANNELS)[number]['value'];
  encryption: (typeof ENCRYPTIONS)[number]['value'];
  port: number;
  clusters: string[];
}

function requestOf({
  name,
  channel,
  url,
  host,
  port,
  encryption,
  user,
  password,
  from,
  to,
  ...form
}: Form): Schemas['NewNotification'] {
  const clusters = allIfNone(form.clusters);
  if (channel !== 'mail') return { kind: 'webhook', name, clusters, url: url.trim(), format: channel };
  const login = user || password ? { user, password } : undefined;
  return {
    kind: 'mail',
    name,
    clusters,
    host,
    port,
    encryption,
    login,
    from: from.trim(),
    to: to.split(/[\s,;]+/).filter(Boolean),
  };
}

const allIfNone = (clusters: string[]): string[] | null => (clusters.length > 0 ? clusters : null);

export function AddDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [form, setForm] = useSetState<Form>({
    ...BLANK,
    channel: 'plain',
    encryption: 'starttls',
    port: 587,
    clusters: [],
  });
  const add = useMutation({
    mutationFn: () => unwrap(api.POST('/api/v1/notifications', { body: requestOf(form) })),
    onSuccess: async ({ signingSecret }) => {
      await refreshNotifications();
      if (!signingSecret) onClose();
    },
    gcTime: 0,
  });
  const text = (key: keyof typeof BLANK): object => ({
    value: form[key],
    autoComplete: 'off',
    onChange: ({ target }: ChangeEvent<HTMLInputElement>) => setForm({ [key]: target.value }),
  });
  const chooseEncryption = ({ target }: ChangeEvent<HTMLSelectElement>): void => {
    const { value, port } = ENCRYPTIONS[target.selectedIndex]!;
    const isUsualPort = ENCRYPTIONS.some((each) => each.port === form.port);
    setForm({ encryption: value, ...(isUsualPort && { port }) });
  };

  if (add.data?.signingSecret) {
    return (
      <SecretDialog
        title={add.data.name}
        secret={add.data.signingSecret}
        label="the signing secret"
        onClose={onClose}
      >
        Each message is signed with this secret, which is shown only now. Slack and Teams do not need it.
      </SecretDialog>
    );
  }
  return (
    <FormDialog
      title="Add a notification"
      submitLabel="Add"
      status={add}
      onSubmit={add.mutate}
      onClose={onClose}
    >
      <TextInput label="Name" required data-autofocus {...text('name')} />
      <NativeSelect
        label="Send by"
        data={CHANNELS}
        value={form.channel}
        onChange={({ target }) => setForm({ channel: CHANNELS[target.selectedIndex]!.value })}
      />
      {form.channel === 'mail' ? (
        <>
          <TextInput label="Mail server" required placeholder="mail.example.com" {...text('host')} />
          <Group grow align="start">
            <NativeSelect
              label="Encryption"
              data={ENCRYPTIONS.map(({ value, label }) => ({ value, label }))}
              value={form.encryption}
              onChange={chooseEncryption}
            />
            <CountField
              label="Port"
              min={1}
              max={65_535}
              value={form.port}
              onChange={(port) => setForm({ port })}
            />
          </Group>
          <Group grow>
            <TextInput label="User" {...text('user')} />
            <TextInput label="Password" type="password" {...text('password')} autoComplete="new-password" />
          </Group>
          <TextInput label="From" required {...text('from')} />
          <TextInput label="To" required description="One or more addresses." {...text('to')} />
        </>
      ) : (
        <TextInput
          label="Address"
          required
          description="Stored encrypted. Only its host is shown again."
          placeholder="https://"
          {...text('url')}
        />
      )}
      <ClustersField value={form.clusters} onChange={(clusters) => setForm({ clusters })} />
    </FormDialog>
  );
}

function ClustersField({
  value,
  onChange,
}: {
  value: string[];
  onChange: (names: string[]) => void;
}): ReactNode {
  const names = useQuery(clustersQuery).data?.map(({ name }) => name) ?? [];
  return (
    <MultiSelect
      label="Clusters"
      placeholder={value.length === 0 ? 'All, also those added later' : undefined}
      searchable
      limit={50}
      data={uniq([...names, ...value])}
      value={value}
      onChange={onChange}
    />
  );
}

interface DialogProps {
  notification: Notification;
  onClose: () => void;
}

export function ClustersDialog({ notification: { id, name, clusters }, onClose }: DialogProps): ReactNode {
  const [chosen, setChosen] = useState(clusters ?? []);
  const save = useMutation({
    mutationFn: () =>
      unwrap(
        api.PATCH('/api/v1/notifications/{id}', { ...withId(id), body: { clusters: allIfNone(chosen) } }),
      ),
    onSuccess: () => refreshNotifications().then(onClose),
  });
  return (
    <FormDialog
      title={`Clusters of ${name}`}
      submitLabel="Save"
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <ClustersField value={chosen} onChange={setChosen} />
    </FormDialog>
  );
}

export function DeleteDialog({ notification: { id, name }, onClose }: DialogProps): ReactNode {
  const remove = useMutation({
    mutationFn: () => unwrap(api.DELETE('/api/v1/notifications/{id}', withId(id))),
    onSuccess: refreshNotifications,
  });
  return (
    <FormDialog
      title={`Delete ${name}?`}
      submitLabel="Delete"
      danger
      status={remove}
      onSubmit={remove.mutate}
      onClose={onClose}
    >
      <Text>Berth forgets its address, and sends nothing more to it.</Text>
    </FormDialog>
  );
}
