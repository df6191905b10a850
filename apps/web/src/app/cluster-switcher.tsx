import { Button, Menu } from '@mantine/core';
import { IconCheck, IconSelector } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useIsReachable } from '../api';
import { clustersQuery, type ClusterView } from '../cluster';
import { ConnectionBadge } from '../features/connection/freshness';
import { MANAGERS } from '../managers';
import { Tag } from '../ui';
import classes from './frame.module.css';

export function ClusterSwitcher({ name, manager }: Pick<ClusterView, 'name' | 'manager'>): ReactNode {
  return (
    <>
      <Menu position="bottom-start" width={240}>
        <Menu.Target>
          <Button
            variant="subtle"
            color="gray"
            c="var(--ink)"
            px="xs"
            className={classes.cluster}
            rightSection={<IconSelector size={14} />}
          >
            {name}
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          <ClusterItems current={name} />
          <Menu.Divider />
          <Menu.Item component={Link} to="/">
            All clusters
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      <span className={classes.wide}>
        <Tag label={MANAGERS[manager].name} />
      </span>
      {useIsReachable() && <ConnectionBadge />}
    </>
  );
}

function ClusterItems({ current }: { current: string }): ReactNode {
  return useQuery(clustersQuery).data?.map(({ name }) => (
    <Menu.Item
      key={name}
      component={Link}
      to={`/clusters/${name}`}
      rightSection={name === current && <IconCheck size={14} />}
    >
      {name}
    </Menu.Item>
  ));
}
