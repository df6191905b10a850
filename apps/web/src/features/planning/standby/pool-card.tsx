import { listOf } from '@berth/model';
import { Button, Group } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Schemas } from '../../../api';
import { useCanWrite } from '../../../session';
import { countOf, Notice, Section, Soft, Tag } from '../../../ui';
import { DeleteDialog } from './delete-dialog';
import { Growth } from './growth';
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
  const { nodes, unsized, missing, warnings } = standby;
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
      description={nodes.length > 0 ? listOf(nodes, 10) : 'No nodes yet'}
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
          note={`It is to leave ${pool.leftFree.cpu} free.`}
        />
        <Figure
          label="A holder's memory"
          value={standby.reserveMemory}
          note={`It is to leave ${pool.leftFree.memory} free.`}
        />
      </dl>
      <Soft>A holder is the placeholder that fills a standby node, until real work takes its place.</Soft>
      {pool.taints.length > 0 && (
        <Group gap={6}>
          <Soft>Taints</Soft>
          {pool.taints.map((taint, index) => (
            <Tag key={index} label={formatTaint(taint)} />
          ))}
        </Group>
      )}
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      {missing.length > 0 && <Notice tone="warn">The cluster no longer has {listOf(missing)}.</Notice>}
      {unsized.length > 0 && (
        <Notice tone="info">The reserves leave out {listOf(unsized)}, for lack of a size.</Notice>
      )}
      {nodes.length > 0 && <Growth pool={pool} maximum={standby.maximum} />}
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
