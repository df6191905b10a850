import { NativeSelect, SegmentedControl } from '@mantine/core';
import { IconTool } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useCluster } from '../../../cluster';
import { compareNaturally, Empty, useParam } from '../../../ui';
import { PlanningPage } from '../planning-page';
import { WarningLevelInput } from '../warning-level';
import { OneNode } from './one-node';
import { RollingUpdate } from './rolling-update';

export function MaintenancePage(): ReactNode {
  const { nodes } = useCluster().after.cluster;
  const [plan, setPlan] = useParam('plan');
  const [wanted, setNode] = useParam('node');
  const up = nodes.flatMap(({ name, state }) => (state === 'offline' ? [] : [name])).sort(compareNaturally);
  const node =
    up.find((name) => name === wanted) ?? nodes.find(({ state }) => state === 'maintenance')?.name ?? up[0];
  const isRolling = plan === 'rolling';
  const actions = node && (
    <>
      {!isRolling && (
        <NativeSelect
          aria-label="Node"
          maw={220}
          data={up}
          value={node}
          onChange={(event) => setNode(event.currentTarget.value)}
        />
      )}
      <SegmentedControl
        aria-label="What to plan"
        data={[
          { value: 'node', label: 'One node' },
          { value: 'rolling', label: 'Rolling update' },
        ]}
        value={isRolling ? 'rolling' : 'node'}
        onChange={(value) => setPlan(value === 'rolling' ? value : null)}
      />
      <WarningLevelInput />
    </>
  );
  return (
    <PlanningPage
      title="Maintenance"
      description="What leaves a node, what stays, and what comes back."
      promise="plans the maintenance of one node, or a rolling update of all"
      actions={actions}
    >
      {!node ? (
        <Empty icon={IconTool} title="No node is up">
          Bring one back from its menu on the board, and plan from there.
        </Empty>
      ) : isRolling ? (
        <RollingUpdate />
      ) : (
        <OneNode node={node} />
      )}
    </PlanningPage>
  );
}
