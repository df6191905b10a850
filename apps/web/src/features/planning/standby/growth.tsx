import { Group, NativeSelect } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { countOf, Eyebrow } from '../../../ui';
import { Answered } from '../answered';
import { CapacityAnswer } from '../capacity-answer';
import { useAnswer } from '../use-answer';
import { useWarningLevel } from '../warning-level';
import type { NodePool } from './queries';

export function Growth({ pool, maximum }: { pool: NodePool; maximum: number }): ReactNode {
  const [failures, setFailures] = useState(1);
  const question = { failures, warningLevel: useWarningLevel() };
  const pending = useAnswer('node-pools/{pool}/growth', question, {
    pool: pool.name,
    dependsOn: [pool, maximum],
  });
  return (
    <>
      <Group justify="space-between">
        <Eyebrow>Nodes to add</Eyebrow>
        <NativeSelect
          aria-label="Failures to survive"
          data={[1, 2, 3].map((count) => ({
            value: String(count),
            label: `To survive ${countOf(count, 'failure')}`,
          }))}
          value={failures}
          onChange={(event) => setFailures(Number(event.currentTarget.value))}
        />
      </Group>
      <Answered pending={pending} label="Trying further nodes">
        {(growth) => (
          <CapacityAnswer capacity={growth}>
            {growth.exceedsMaximum && `That is more than the pool's maximum of ${maximum} allows.`}
          </CapacityAnswer>
        )}
      </Answered>
    </>
  );
}
