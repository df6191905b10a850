import { listOf, type NodeLoad, type StepResult } from '@berth/model';
import type { ReactNode } from 'react';
import { asProxmox, type Snapshot } from '../../cluster';
import { countOf, Notice, shareOf } from '../../ui';

const FULL = 0.9;

function memoryShare(load: NodeLoad | undefined): number {
  const meter = load?.meters.find(({ unit }) => unit === 'bytes');
  return (meter && shareOf(meter)) ?? 0;
}

/** What the manager does not look out for: nodes that run out of memory, and guests that it leaves behind. */
export function LoadNotices({ result, before }: { result: StepResult; before: Snapshot }): ReactNode {
  const loadsBefore = new Map(before.loads.map((load) => [load.node, load]));
  const full = (result.loads ?? [])
    .filter(
      (load) => memoryShare(load) >= FULL && memoryShare(load) > memoryShare(loadsBefore.get(load.node)),
    )
    .map((load) => `${load.node} reaches ${Math.round(memoryShare(load) * 100)}%`);

  const leaving = new Set(
    result.diff?.nodes.flatMap(({ before, after }) =>
      before?.state === 'online' && after && after.state !== 'online' ? after.name : [],
    ),
  );
  const leftBehind = (asProxmox(before.cluster)?.guests ?? [])
    .filter(({ node, running }) => running && leaving.has(node))
    .map(({ id, name }) => name ?? id);

  return (
    <>
      {full.length > 0 && (
        <Notice tone="warn" title="Memory runs short">
          {listOf(full, 3)}.
        </Notice>
      )}
      {leftBehind.length > 0 && (
        <Notice tone="neutral" title={`${countOf(leftBehind.length, 'guest')} outside HA`}>
          The manager does not move {listOf(leftBehind, 4)}.
        </Notice>
      )}
    </>
  );
}
