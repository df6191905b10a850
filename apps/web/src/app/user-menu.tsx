import { ActionIcon, Button, Menu, useComputedColorScheme, useMantineColorScheme } from '@mantine/core';
import { IconApi, IconLogout, IconMoon, IconSun, IconUserCircle } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { AccountMenuItems } from '../features/team/slots';
import { signOut, useUser } from '../session';
import { notifyFailure } from '../ui';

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
          <Button variant="subtle" color="gray" px="xs" leftSection={<IconUserCircle size={17} />}>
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
