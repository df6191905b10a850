import { Button } from '@mantine/core';
import { IconServer, IconStack2 } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useCanWrite } from '../session';
import { Empty, useSetParams } from '../ui';
import { editParams } from './links';
import { useCluster } from './view';

const STEPS = {
  node: { icon: IconServer, title: 'No nodes yet' },
  resource: { icon: IconStack2, title: 'No resources yet' },
};

/** In place of a page that has nothing to show yet: what the page is for, and the next thing to add. */
export function FirstStep({ children }: { children: ReactNode }): ReactNode {
  const kind = useCluster().after.cluster.nodes.length === 0 ? 'node' : 'resource';
  const setParams = useSetParams();
  const add = useCanWrite() && <Button onClick={() => setParams(editParams(kind))}>Add a {kind}</Button>;
  return (
    <Empty {...STEPS[kind]} actions={add}>
      {children}
    </Empty>
  );
}
