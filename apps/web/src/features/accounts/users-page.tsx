import { ActionIcon, Button, Group, NativeSelect, Text } from '@mantine/core';
import { IconId, IconLink, IconMail, IconPlus } from '@tabler/icons-react';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useMemo, useState, type ReactNode } from 'react';
import { api, queryClient, SESSION_KEY, unwrap } from '../../api';
import type { Role } from '../../session';
import {
  RemoveButton,
  DataTable,
  Loaded,
  notifyDone,
  notifyFailure,
  Page,
  Tag,
  Time,
  type Column,
} from '../../ui';
import { clustersInWords, ROLES } from './fields';
import { ForAdministrators } from './for-administrators';
import { named, refreshAccounts, usersQuery, type User } from './queries';
import { SecretDialog } from './secret-dialog';
import { AddUserDialog, RemoveUserDialog, UserClustersDialog } from './user-dialogs';

export const UsersPage = (): ReactNode => (
  <ForAdministrators title="Users">
    <Users />
  </ForAdministrators>
);

function Users(): ReactNode {
  const [isAdding, setAdding] = useState(false);
  const [removing, setRemoving] = useState<string>();
  const [limiting, setLimiting] = useState<User>();
  const link = useMutation({
    mutationFn: (name: string) => unwrap(api.POST('/api/v1/users/{name}/password-link', named(name))),
    onError: notifyFailure,
  });
  const columns = useMemo(() => columnsOf(link.mutate, setLimiting, setRemoving), [link.mutate]);
  const add = (
    <Button leftSection={<IconPlus size={15} />} onClick={() => setAdding(true)}>
      Add a user
    </Button>
  );
  return (
    <Page title="Users" description="Who can sign in, and what each may do." actions={add} layout="narrow">
      <Loaded query={useQuery(usersQuery)}>
        {(users) => (
          <DataTable
            label="Users"
            rows={users}
            rowKey={({ name }) => name}
            columns={columns}
            rowHeight={46}
            empty={null}
          />
        )}
      </Loaded>
      {isAdding && <AddUserDialog onAdded={link.mutate} onClose={() => setAdding(false)} />}
      {limiting && <UserClustersDialog user={limiting} onClose={() => setLimiting(undefined)} />}
      {removing && <RemoveUserDialog name={removing} onClose={() => setRemoving(undefined)} />}
      {link.data && (
        <SecretDialog
          title={`Password link for ${link.variables}`}
          secret={window.location.origin + link.data.path}
          label="the link"
          onClose={link.reset}
        >
          Whoever opens it chooses the password, so pass it on privately. It works once, until{' '}
          <Time at={link.data.expiresAt} precision="minute" />.
        </SecretDialog>
      )}
    </Page>
  );
}

function columnsOf(
  makeLink: (name: string) => void,
  limit: (user: User) => void,
  remove: (name: string) => void,
): Column<User>[] {
  return [
    {
      title: 'Name',
      sortBy: ({ name }) => name,
      cell: ({ name, hasPassword, singleSignOn }) => (
        <>
          <b>{name}</b>{' '}
          {singleSignOn ? (
            <Tag tone="info" icon={IconId} label="Single sign-on" />
          ) : (
            !hasPassword && <Tag tone="info" icon={IconMail} label="Invited" />
          )}
        </>
      ),
    },
    { title: 'Role', width: 170, sortBy: ({ role }) => role, cell: (user) => <RoleSelect user={user} /> },
    {
      title: 'Clusters',
      cell: (user) => (
        <Button
          variant="default"
          size="compact-sm"
          maw="100%"
          aria-label={`Clusters of ${user.name}: ${clustersInWords(user.clusters)}`}
          onClick={() => limit(user)}
        >
          <Text span inherit truncate>
            {clustersInWords(user.clusters)}
          </Text>
        </Button>
      ),
    },
    {
      title: 'Added',
      width: 130,
      needs: 700,
      cell: ({ createdAt }) => <Time at={createdAt} precision="day" />,
    },
    {
      title: 'Actions',
      untitled: true,
      width: 84,
      cell: ({ name, singleSignOn }) => (
        <Group gap={4} justify="end" wrap="nowrap">
          <ActionIcon
            disabled={singleSignOn}
            title="Make a password link"
            aria-label={`Password link for ${name}`}
            onClick={() => makeLink(name)}
          >
            <IconLink size={15} />
          </ActionIcon>
          <RemoveButton what={name} onClick={() => remove(name)} />
        </Group>
      ),
    },
  ];
}

function RoleSelect({ user: { name, role } }: { user: User }): ReactNode {
  const change = useMutation({
    mutationFn: (role: Role) => unwrap(api.PATCH('/api/v1/users/{name}', { ...named(name), body: { role } })),
    onSuccess: (user) => {
      notifyDone(`${name} now has the role ${user.role}.`);
      return Promise.all([refreshAccounts(), queryClient.invalidateQueries({ queryKey: SESSION_KEY })]);
    },
    onError: notifyFailure,
  });
  return (
    <NativeSelect
      aria-label={`Role of ${name}`}
      data={ROLES.map(({ value, label }) => ({ value, label }))}
      value={change.isPending ? change.variables : role}
      onChange={(event) => change.mutate(event.currentTarget.value as Role)}
    />
  );
}
