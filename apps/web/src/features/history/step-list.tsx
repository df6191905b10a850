import type { Step } from '@berth/model';
import { List } from '@mantine/core';
import type { ReactNode } from 'react';
import { useCluster } from '../../cluster';
import { describeChanges } from '../../draft';
import { useShowMore } from '../../ui';

export function StepList({ steps }: { steps: readonly Step[] }): ReactNode {
  const { manager } = useCluster();
  const [lines, more] = useShowMore(
    steps.flatMap(({ changes }) => describeChanges(changes, manager)),
    10,
  );
  return (
    <>
      <List size="sm" spacing={2} aria-label="Changes">
        {lines.map(({ text }, index) => (
          <List.Item key={index}>{text}</List.Item>
        ))}
      </List>
      {more}
    </>
  );
}
