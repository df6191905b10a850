import { Button } from '@mantine/core';
import { IconMapPinOff } from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { Empty, Page } from '../ui';

export function NotFound({ what }: { what: 'page' | 'cluster' }): ReactNode {
  const home = (
    <Button component={Link} to="/" variant="default">
      See all clusters
    </Button>
  );
  return (
    <Page title="Not found" layout="narrow">
      <Empty icon={IconMapPinOff} title={`There is no such ${what}`} actions={home}>
        The address may be mistyped, or what it led to may have been deleted.
      </Empty>
    </Page>
  );
}
