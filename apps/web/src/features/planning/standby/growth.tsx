import { Group, NativeSelect } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Schemas } from '../../../api';
import { ReasonText } from '../../../cluster';
import { countOf, Eyebrow, Notice, type Tone } from '../../../ui';
import { Answered } from '../answered';
import { Offer } from '../offer';
import { useAnswer } from '../use-answer';
import { useWarningLevel } from '../warning-level';
import type { NodePool } from './queries';

const GROWTH_TONES: Record<Schemas['PoolGrowth']['outcome'], Tone> = {
  enough: 'good',
  add: 'warn',
  useless: 'bad',
  unknown: 'neutral',
};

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
          <>
            <Notice tone={GROWTH_TONES[growth.outcome]}>
              <ReasonText reason={growth} />{' '}
              {growth.exceedsMaximum && `That is more than the pool's maximum of ${maximum} allows.`}
            </Notice>
            {growth.outcome === 'add' && <Offer plan={growth} />}
          </>
        )}
      </Answered>
    </>
  );
}
