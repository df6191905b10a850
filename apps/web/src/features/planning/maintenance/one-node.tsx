import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../../../api';
import { ReasonText, UnsupportedNotices, useCluster } from '../../../cluster';
import { maintenanceWord } from '../../../draft';
import { CodeBlock, Notice, Section, Soft } from '../../../ui';
import { Answered } from '../answered';
import { LoadTable } from '../load-table';
import { Offer, OpenOnBoard } from '../offer';
import { Columns, Part, RoleChanges } from '../parts';
import { RescueOutcome } from '../rescue-outcome';
import { useAnswer } from '../use-answer';
import { useWarningLevel } from '../warning-level';
import { concernsOf } from './concerns';
import { LeftBehind, Moves, NotReturning, Staying } from './visit-parts';

export function OneNode({ node }: { node: string }): ReactNode {
  const pending = useAnswer('maintenance', { node, warningLevel: useWarningLevel() });
  return (
    <Answered pending={pending} label="Planning">
      {(plan) => (
        <>
          <Summary plan={plan} />
          <UnsupportedNotices unsupported={plan.unsupported} />
          <Columns>
            <GoingIn plan={plan} />
            <Stack gap={14}>
              <Section title="While it is out">
                <LoadTable loads={plan.loads} />
              </Section>
              <ComingBack plan={plan} />
            </Stack>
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
  const concerns = concernsOf(plan);
  const tone = concerns[0]?.tone ?? 'good';
  const message =
    concerns.map(({ sentence }) => sentence).join(' ') ||
    `${plan.node} drains by itself, and everything returns.`;
  return (
    <Notice tone={tone}>
      <ReasonText reason={{ message }} />
    </Notice>
  );
}

function GoingIn({ plan }: PlanProps): ReactNode {
  const { node, commands, enter, rescue, preventions } = plan;
  const entering = enter.steps.slice(0, 1);
  const title = `${node} goes into ${maintenanceWord(useCluster().manager)}`;
  return (
    <Section title={title} actions={<OpenOnBoard steps={entering} />}>
      <CodeBlock code={commands.enter} label="the command that begins the maintenance" />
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
      <LeftBehind visit={plan} />
      <RoleChanges actions={plan.roleChanges} />
      <Moves title="Leaves" moves={plan.leaving} />
    </Section>
  );
}

function ComingBack({ plan }: PlanProps): ReactNode {
  const { commands, enter, leave, bringBack, homecoming } = plan;
  return (
    <Section title="The maintenance ends">
      <CodeBlock code={commands.leave} label="the command that ends the maintenance" />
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
