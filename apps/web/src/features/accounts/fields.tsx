import { PasswordInput, Radio, Stack, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Role } from '../../session';

export const ROLES: { value: Role; label: string; description: string }[] = [
  { value: 'viewer', label: 'Viewer', description: 'Reads, previews and plans.' },
  { value: 'operator', label: 'Operator', description: 'Also applies changes.' },
  {
    value: 'administrator',
    label: 'Administrator',
    description: 'Also manages users, tokens and connections.',
  },
];

interface Account {
  name: string;
  role: Role;
}

export const NEW_ACCOUNT: Account = { name: '', role: 'viewer' };

/** What a new user and a new token both need. */
export function AccountFields({
  value,
  onChange,
}: {
  value: Account;
  onChange: (account: Account) => void;
}): ReactNode {
  return (
    <>
      <TextInput
        data-autofocus
        label="Name"
        description="Letters, digits and . _ @ -"
        autoComplete="off"
        required
        value={value.name}
        onChange={(event) => onChange({ ...value, name: event.currentTarget.value.trim() })}
      />
      <Radio.Group label="Role" value={value.role} onChange={(role) => onChange({ ...value, role })}>
        <Stack gap="xs" mt={6}>
          {ROLES.map((role) => (
            <Radio key={role.value} {...role} />
          ))}
        </Stack>
      </Radio.Group>
    </>
  );
}

export function NewPasswordField(): ReactNode {
  return (
    <PasswordInput
      name="password"
      label="New password"
      description="At least 12 characters."
      autoComplete="new-password"
      minLength={12}
      required
    />
  );
}
