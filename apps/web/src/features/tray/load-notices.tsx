import { describePeak, isTooFull, judgeLoad, leftBehind, listOf, type StepResult } from '@berth/model';
import type { ReactNode } from 'react';

import { advance, asProxmox, labelOf, type Snapshot } from '../../cluster';
import { countOf, Notice } from '../../ui';

const placed = ({ cluster, placement, changed }: Snapshot): Parameters<typeof leftBehind>[0] => ({
  cluster,
  placement: () => ({ ...placement, ...changed }),
});

/** What the manager does not look out for: nodes that a step fills, and guests that it leaves behind. */
export function LoadNotices({ result, before }: { result: StepResult; before: Snapshot }): ReactNode {
  const after = advance(before, result);
  const earlier = new Map(before.loads.map((load) => [load.node, judgeLoad(load).peak?.percent ?? 0]));
  const filled = after.loads
    .map((load) => judgeLoad(load))
    .flatMap(({ node, fit, peak }) =>
      peak && isTooFull(fit) && peak.percent > (earlier.get(node) ?? 0) ? describePeak(peak) : [],
    );
  const ids = leftBehind(placed(before), placed(after)).flatMap(({ guests }) => guests);
  const nameOf = (id: string): string =>
    asProxmox(before.cluster)?.guests.find((guest) => guest.id === id)?.name ?? labelOf(before.cluster, id);

  return (
    <>
      {filled.length > 0 && (
        <Notice tone="warn" title="Room runs short">
          It leaves {listOf(filled, 3)}.
        </Notice>
      )}
      {ids.length > 0 && (
        <Notice tone="neutral" title={`${countOf(ids.length, 'guest')} outside HA`}>
          The manager does not move {listOf(ids.map(nameOf), 4)}.
        </Notice>
      )}
    </>
  );
}
