import { ActionIcon, Button, Menu, useComputedColorScheme, useMantineColorScheme } from '@mantine/core';
import {
  IconApi,
  IconBell,
  IconKey,
  IconLock,
  IconLogout,
  IconMoon,
  IconSun,
  IconUserCircle,
  IconUsers,
} from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { signOut, useAdministersBerth, useUser } from '../session';
import { notifyFailure } from '../ui';
import classes from './frame.module.css';

export function UserMenu(): ReactNode {
  const user = useUser();
  const { toggleColorScheme } = useMantineColorScheme();
  const isDark = useComputedColorScheme('light', { getInitialValueInEffect: false }) === 'dark';
  return (
    <>
      <ActionIcon
        size={32}
        aria-label={`Use the ${isDark ? 'light' : 'dark'} theme`}
        onClick={() => toggleColorScheme()}
      >
        {isDark ? <IconSun size={17} /> : <IconMoon size={17} />}
      </ActionIcon>
      <Menu width={200}>
        <Menu.Target>
          <Button
            variant="subtle"
            color="gray"
            px="xs"
            className={classes.user}
            aria-label={user?.name}
            leftSection={<IconUserCircle size={17} />}
          >
            {user?.name}
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Label>Signed in as {user?.role}</Menu.Label>
          <AccountMenuItems />
          <Menu.Item component="a" href="/api/docs" target="_blank" leftSection={<IconApi size={15} />}>
            API reference
          </Menu.Item>
          <Menu.Divider />
          <Menu.Item
            leftSection={<IconLogout size={15} />}
            onClick={() => void signOut().catch(notifyFailure)}
          >
            Sign out
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
    </>
  );
}

function AccountMenuItems(): ReactNode {
  return (
    <>
      <Menu.Item component={Link} to="/password" leftSection={<IconLock size={15} />}>
        Change password
      </Menu.Item>
      {useAdministersBerth() && (
        <>
          <Menu.Item component={Link} to="/users" leftSection={<IconUsers size={15} />}>
            Users
          </Menu.Item>
          <Menu.Item component={Link} to="/tokens" leftSection={<IconKey size={15} />}>
            API tokens
          </Menu.Item>
          <Menu.Item component={Link} to="/notifications" leftSection={<IconBell size={15} />}>
            Notifications
          </Menu.Item>
        </>
      )}
    </>
  );
}
