import { NativeSelect, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, unwrap } from '../../api';
import { FormDialog } from '../../ui';
import { AccountFields, NEW_ACCOUNT, TOKEN_ROLES, type Account } from './fields';
import { named, refreshAccounts, type Token } from './queries';
import { SecretDialog } from './secret-dialog';

const DAY_MS = 86_400_000;
const LIFETIMES = [
  { value: '7', label: 'In 7 days' },
  { value: '30', label: 'In 30 days' },
  { value: '90', label: 'In 90 days' },
  { value: '365', label: 'In a year' },
  { value: '', label: 'Never' },
];

export function IssueTokenDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [account, setAccount] = useState<Account<Token['role']>>(NEW_ACCOUNT);
  const [days, setDays] = useState('90');
  const issue = useMutation({
    mutationFn: () => {
      const expiresAt = days ? new Date(Date.now() + Number(days) * DAY_MS).toISOString() : null;
      return unwrap(api.POST('/api/v1/tokens', { body: { ...account, expiresAt } }));
    },
    onSuccess: refreshAccounts,
  });
  if (issue.data) {
    return (
      <SecretDialog
        title={`Token ${issue.data.name}`}
        secret={issue.data.secret}
        label="the secret"
        onClose={onClose}
      >
        Copy its secret now, since Berth keeps only a hash. Send it as <code>Authorization: Bearer …</code>
      </SecretDialog>
    );
  }
  return (
    <FormDialog
      title="Issue a token"
      submitLabel="Issue"
      status={issue}
      onSubmit={issue.mutate}
      onClose={onClose}
    >
      <AccountFields roles={TOKEN_ROLES} value={account} onChange={setAccount} />
      <NativeSelect
        label="Expires"
        data={LIFETIMES}
        value={days}
        onChange={(event) => setDays(event.currentTarget.value)}
      />
    </FormDialog>
  );
}

export function RevokeTokenDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const revoke = useMutation({
    mutationFn: () => unwrap(api.DELETE('/api/v1/tokens/{name}', named(name))),
    onSuccess: () => refreshAccounts().then(onClose),
  });
  return (
    <FormDialog
      title={`Revoke ${name}?`}
      submitLabel="Revoke"
      danger
      status={revoke}
      onSubmit={revoke.mutate}
      onClose={onClose}
    >
      <Text>Whatever uses this token is refused from its next request on.</Text>
    </FormDialog>
  );
}
