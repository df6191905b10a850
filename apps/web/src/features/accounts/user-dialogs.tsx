import { listOf } from '@berth/model';
import { Text } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, unwrap } from '../../api';
import { FormDialog, Notice } from '../../ui';
import { AccountFields, ClustersField, NEW_ACCOUNT, ROLES } from './fields';
import { named, refreshAccounts, tokensQuery, type User } from './queries';

export function AddUserDialog({
  onAdded,
  onClose,
}: {
  onAdded: (name: string) => void;
  onClose: () => void;
}): ReactNode {
  const [body, setBody] = useState(NEW_ACCOUNT);
  const add = useMutation({
    mutationFn: () => unwrap(api.POST('/api/v1/users', { body })),
    onSuccess: async ({ name }) => {
      await refreshAccounts();
      onClose();
      onAdded(name);
    },
  });
  return (
    <FormDialog title="Add a user" submitLabel="Add" status={add} onSubmit={add.mutate} onClose={onClose}>
      <AccountFields roles={ROLES} value={body} onChange={setBody} />
      <Text c="dimmed">You get a link to pass on, at which they choose their password.</Text>
    </FormDialog>
  );
}

export function UserClustersDialog({ user, onClose }: { user: User; onClose: () => void }): ReactNode {
  const [clusters, setClusters] = useState(user.clusters);
  const save = useMutation({
    mutationFn: () => unwrap(api.PATCH('/api/v1/users/{name}', { ...named(user.name), body: { clusters } })),
    onSuccess: () => refreshAccounts().then(onClose),
  });
  return (
    <FormDialog
      title={`Clusters of ${user.name}`}
      submitLabel="Save"
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <ClustersField value={clusters} onChange={setClusters} />
    </FormDialog>
  );
}

export function RemoveUserDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const tokens = useQuery(tokensQuery).data?.filter(({ createdBy }) => createdBy === name) ?? [];
  const remove = useMutation({
    mutationFn: () => unwrap(api.DELETE('/api/v1/users/{name}', named(name))),
    onSuccess: () => refreshAccounts().then(onClose),
  });
  return (
    <FormDialog
      title={`Remove ${name}?`}
      submitLabel="Remove"
      danger
      status={remove}
      onSubmit={remove.mutate}
      onClose={onClose}
    >
      <Text>They are signed out at once. History keeps their name.</Text>
      {tokens.length > 0 && (
        <Notice tone="warn" title="Their tokens stay valid">
          They issued {listOf(tokens.map((token) => token.name))}. Revoke any whose secret they should no
          longer be able to use.
        </Notice>
      )}
    </FormDialog>
  );
}
