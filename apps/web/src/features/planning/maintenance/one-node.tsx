import type { Step } from '@berth/model';
import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../../../api';
import { UnsupportedNotices, useCluster } from '../../../cluster';
import { MANAGERS } from '../../../managers';
import { Notice, Section, Soft } from '../../../ui';
import { Answered } from '../answered';
import { LoadTable } from '../load-table';
import { Offer, OpenOnBoard, OpenTicket } from '../offer';
import { Columns, NotChecked, Part, RoleChanges } from '../parts';
import { RescueOutcome } from '../rescue-outcome';
import { useAnswer } from '../use-answer';
import { useWarningLevel } from '../warning-level';
import { Concerns, Moves, NotReturning, OutsideHa, Staying, Tasks } from './visit-parts';

export function OneNode({ node }: { node: string }): ReactNode {
  const pending = useAnswer('maintenance', { node, warningLevel: useWarningLevel() });
  return (
    <Answered pending={pending} label="Planning">
      {(plan) => (
        <>
          <Summary plan={plan} />
          <NotChecked assumptions={plan.assumptions} />
          <UnsupportedNotices unsupported={plan.unsupported} />
          <Columns>
            <Stack gap={14}>
              <GoingIn plan={plan} />
              <Section title="While it is out">
                <LoadTable loads={plan.loads} />
              </Section>
              <ComingBack plan={plan} />
            </Stack>
            <Section
              title="Step by step"
              actions={
                <>
                  <OpenTicket steps={plan.enter.steps} />
                  <OpenOnBoard steps={plan.enter.steps} />
                </>
              }
            >
              <Tasks visit={plan} />
            </Section>
          </Columns>
        </>
      )}
    </Answered>
  );
}

interface PlanProps {
  plan: Schemas['Maintenance'];
}

function Summary({ plan }: PlanProps): ReactNode {
  const { node, concerns, assumptions, unsupported } = plan;
  if (concerns.length > 0) return <Concerns visit={plan} />;
  const isCertain = unsupported.length === 0 && !assumptions.some(({ unchecked }) => unchecked);
  return (
    <Notice tone={isCertain ? 'good' : 'neutral'}>{node} drains by itself, and everything returns.</Notice>
  );
}

function GoingIn({ plan }: PlanProps): ReactNode {
  const { node, rescue, preventions } = plan;
  const entering: Step[] = [{ changes: [{ op: 'set-node-state', node, state: 'maintenance' }] }];
  const title = `${node} goes into ${MANAGERS[useCluster().manager].maintenance}`;
  return (
    <Section title={title} description="What the manager does with no help.">
      <Staying visit={plan} />
      {preventions.length > 0 && (
        <Part title="Prevent it now">
          {preventions.map((prevention, index) => (
            <Offer key={index} plan={prevention} isBest={index === 0} />
          ))}
        </Part>
      )}
      {rescue && (
        <Part title={preventions.length > 0 ? 'Or rescue it then' : 'Rescue'}>
          <RescueOutcome rescue={rescue} event={entering} />
        </Part>
      )}
      <OutsideHa visit={plan} />
      <RoleChanges actions={plan.roleChanges} />
      <Moves title="Leaves" moves={plan.leaving} />
    </Section>
  );
}

function ComingBack({ plan }: PlanProps): ReactNode {
  const { manager } = useCluster();
  const { enter, leave, bringBack, homecoming } = plan;
  return (
    <Section title={`The ${MANAGERS[manager].maintenance} ends`}>
      <NotReturning visit={plan} />
      {homecoming && (
        <Offer plan={homecoming}>
          <Soft>Do this beforehand, and they return by themselves.</Soft>
        </Offer>
      )}
      {bringBack && (
        <Offer plan={bringBack} after={[...enter.steps, ...leave.steps]}>
          <Soft>By hand, once the maintenance has ended.</Soft>
        </Offer>
      )}
      <Moves title="Moves back" moves={plan.returning} />
    </Section>
  );
}
