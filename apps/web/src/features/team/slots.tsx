import { Menu } from '@mantine/core';
import { IconHistory, IconKey, IconLock, IconUsers } from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { Tab } from '../../cluster';
import { useHasRole } from '../../session';

export const TEAM_TABS: Tab[] = [{ label: 'History', path: 'history', icon: IconHistory }];

/** Items of the user's menu. */
export function AccountMenuItems(): ReactNode {
  return (
    <>
      <Menu.Item component={Link} to="/password" leftSection={<IconLock size={15} />}>
        Change password
      </Menu.Item>
      {useHasRole('administrator') && (
        <>
          <Menu.Item component={Link} to="/users" leftSection={<IconUsers size={15} />}>
            Users
          </Menu.Item>
          <Menu.Item component={Link} to="/tokens" leftSection={<IconKey size={15} />}>
            API tokens
          </Menu.Item>
        </>
      )}
    </>
  );
}
