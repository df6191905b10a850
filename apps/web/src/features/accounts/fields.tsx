import { listOf } from '@berth/model';
import { MultiSelect, PasswordInput, Radio, Stack, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { union } from 'es-toolkit';
import type { ReactNode } from 'react';
import type { Schemas } from '../../api';
import { clustersQuery } from '../../cluster';
import type { Role } from '../../session';

interface RoleChoice<Held> {
  value: Held;
  label: string;
  description: string;
}

export const ROLES: RoleChoice<Role>[] = [
  { value: 'viewer', label: 'Viewer', description: 'Reads, previews and plans.' },
  { value: 'operator', label: 'Operator', description: 'Also applies changes.' },
  {
    value: 'administrator',
    label: 'Administrator',
    description: 'Also manages users, tokens and connections.',
  },
];

export const TOKEN_ROLES: RoleChoice<Schemas['TokenRole']>[] = [
  ...ROLES,
  {
    value: 'uploader',
    label: 'Uploader',
    description: "Only sends a cluster's files, as a timer on a node does.",
  },
];

/** Null stands for all. */
type Clusters = string[] | null;

export interface Account<Held> {
  name: string;
  role: Held;
  clusters: Clusters;
}

export const NEW_ACCOUNT: Account<Role> = { name: '', role: 'viewer', clusters: null };

export const clustersInWords = (clusters: Clusters): string =>
  clusters ? listOf(clusters, 3) || 'None' : 'All';

/** What a new user and a new token both need. */
export function AccountFields<Held extends string>({
  roles,
  value,
  onChange,
}: {
  roles: RoleChoice<Held>[];
  value: Account<Held>;
  onChange: (account: Account<Held>) => void;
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
          {roles.map((role) => (
            <Radio key={role.value} {...role} />
          ))}
        </Stack>
      </Radio.Group>
      <ClustersField value={value.clusters} onChange={(clusters) => onChange({ ...value, clusters })} />
    </>
  );
}

export function ClustersField({
  value,
  onChange,
}: {
  value: Clusters;
  onChange: (clusters: Clusters) => void;
}): ReactNode {
  const existing = useQuery(clustersQuery).data?.map(({ name }) => name) ?? [];
  return (
    <>
      <Radio.Group
        label="Clusters"
        value={value ? 'some' : 'all'}
        onChange={(choice) => onChange(choice === 'all' ? null : [])}
      >
        <Stack gap="xs" mt={6}>
          <Radio value="all" label="All" description="Also those that are added later." />
          <Radio
            value="some"
            label="Only some"
            description="The account sees no other cluster, and cannot manage users or tokens."
          />
        </Stack>
      </Radio.Group>
      {value && (
        <MultiSelect
          label="Which clusters"
          placeholder={value.length === 0 ? 'None yet' : undefined}
          searchable
          hidePickedOptions
          limit={50}
          data={union(existing, value)}
          value={value}
          onChange={onChange}
        />
      )}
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
