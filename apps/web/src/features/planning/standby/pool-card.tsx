import { listOf } from '@berth/model';
import { Button, Group, NativeSelect } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { ReasonText } from '../../../cluster';
import { useCanWrite } from '../../../session';
import { countOf, Eyebrow, Notice, Section, Soft, Tag, type Tone } from '../../../ui';
import { Answered } from '../answered';
import type { Schemas } from '../ask';
import { Offer } from '../parts';
import { useWarningLevel } from '../warning-level';
import { useAnswer } from '../use-answer';
import { DeleteDialog } from './dialogs';
import { PoolDialog } from './pool-dialog';
import type { NodePool } from './queries';
import classes from './standby.module.css';
import { formatTaint } from './taints';

interface PoolCardProps {
  pool: NodePool;
  standby: Schemas['PoolStandby'];
  pools: NodePool[];
}

export function PoolCard({ pool, standby, pools }: PoolCardProps): ReactNode {
  const [dialog, setDialog] = useState<'edit' | 'delete'>();
  const close = (): void => setDialog(undefined);
  const { unsized, missing } = standby;
  const actions = useCanWrite() && (
    <>
      <Button variant="subtle" color="gray" onClick={() => setDialog('delete')}>
        Delete
      </Button>
      <Button variant="default" onClick={() => setDialog('edit')}>
        Edit
      </Button>
    </>
  );
  return (
    <Section
      title={pool.name}
      description={pool.nodes.length > 0 ? listOf(pool.nodes, 10) : 'No nodes yet'}
      actions={actions}
    >
      <dl className={classes.figures}>
        <Figure label="Standby" value={standby.standby} note={standby.why} />
        <Figure
          label="Idle now"
          value={standby.actual}
          note={`Of ${countOf(standby.ready, 'ready node')}.`}
        />
        <Figure label="Maximum" value={standby.maximum} note={describeSize(pool)} />
        <Figure
          label="A holder's CPU"
          value={standby.reserveCPU}
          note={`It leaves ${pool.leftFree.cpu} free.`}
        />
        <Figure
          label="A holder's memory"
          value={standby.reserveMemory}
          note={`It leaves ${pool.leftFree.memory} free.`}
        />
      </dl>
      {pool.taints.length > 0 && (
        <Group gap={6}>
          <Soft>Taints</Soft>
          {pool.taints.map((taint, index) => (
            <Tag key={index} label={formatTaint(taint)} />
          ))}
        </Group>
      )}
      {missing.length > 0 && <Notice tone="warn">The cluster no longer has {listOf(missing)}.</Notice>}
      {unsized.length > 0 && (
        <Notice tone="info">The reserves leave out {listOf(unsized)}, for lack of a size.</Notice>
      )}
      {pool.nodes.length > missing.length && <Growth pool={pool} maximum={standby.maximum} />}
      {dialog === 'edit' && <PoolDialog pool={pool} pools={pools} onClose={close} />}
      {dialog === 'delete' && <DeleteDialog pool={pool.name} onClose={close} />}
    </Section>
  );
}

function describeSize({ minPerZone, maxPerZone, zones }: NodePool): string {
  return `${minPerZone} to ${maxPerZone} in ${zones.length > 0 ? `each of ${listOf(zones, 3)}` : 'each zone'}.`;
}

function Figure({ label, value, note }: { label: string; value: ReactNode; note: string }): ReactNode {
  return (
    <div>
      <dt>{label}</dt>
      <dd>
        <strong>{value}</strong>
        {note}
      </dd>
    </div>
  );
}

const GROWTH_TONES: Record<Schemas['PoolGrowth']['outcome'], Tone> = {
  enough: 'good',
  add: 'warn',
  useless: 'bad',
  unknown: 'neutral',
};

function Growth({ pool, maximum }: { pool: NodePool; maximum: number }): ReactNode {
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
