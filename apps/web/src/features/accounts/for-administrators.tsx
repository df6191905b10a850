import { IconLock } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useAdministersBerth } from '../../session';
import { Empty, Page } from '../../ui';

export function ForAdministrators({ title, children }: { title: string; children: ReactNode }): ReactNode {
  if (useAdministersBerth()) return children;
  return (
    <Page title={title} layout="narrow">
      <Empty icon={IconLock} title="For administrators only">
        Ask an administrator to make the change, or to give you the role.
      </Empty>
    </Page>
  );
}
