import { listOf, type Step } from '@berth/model';
import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../../../api';
import { MoveList, ReasonText, TroubleList } from '../../../cluster';
import { countOf, formatNumber, Notice, Section, Soft, Tag } from '../../../ui';
import { Answered } from '../answered';
import type { QuestionOf } from '../ask';
import { LoadTable } from '../load-table';
import { GRADE_LOOKS } from '../looks';
import { Offer, OpenOnBoard } from '../offer';
import { Columns, GuestList, Part, RoleChanges } from '../parts';
import { RescueOutcome } from '../rescue-outcome';
import { useAnswer } from '../use-answer';
import { useWarningLevel } from '../warning-level';
import { AcceptButtons } from './accepted-risks';
import { labelsOf, type Scenario } from './scenarios';

const failureOf = (nodes: string[]): Step => ({
  changes: nodes.map((node) => ({ op: 'set-node-state', node, state: 'offline' })),
});

/** Which failures the page shows. A fix is judged by the same. */
type Sweep = Pick<QuestionOf<'resilience'>, 'failures' | 'by'>;

export function FailureDetail({ scenario, sweep }: { scenario: Scenario; sweep: Sweep }): ReactNode {
  const { nodes, values } = scenario;
  const pending = useAnswer('resilience/failure', { nodes, warningLevel: useWarningLevel() });
  const labels = labelsOf(scenario);
  return (
    <Section
      title={`If ${listOf(labels)} ${labels.length === 1 ? 'fails' : 'fail'}`}
      description={values && `That takes ${listOf(nodes, 12)} down.`}
      actions={<OpenOnBoard steps={[failureOf(nodes)]} />}
    >
      <Answered pending={pending} label="Trying the failure">
        {(failure) => <Consequences failure={failure} sweep={sweep} />}
      </Answered>
    </Section>
  );
}

function Consequences({ failure, sweep }: { failure: Schemas['Failure']; sweep: Sweep }): ReactNode {
  const { scenario, troubles, hazards, moves, failedMoves, guestsDown, loads, acceptable } = failure;
  const { nodes, quorate, settles, stranded, failed, restarts } = scenario;
  if (scenario.grade === 'loses-quorum') {
    return (
      <>
        <Notice tone="bad" title="Quorum is lost">
          Too few votes are left, so the manager recovers nothing. That strands{' '}
          {countOf(stranded.length, 'resource')}.
        </Notice>
        <Safeguards
          question={{ nodes, ...sweep }}
          otherwise="Only further nodes or votes keep quorum through this failure."
        />
      </>
    );
  }
  return (
    <>
      {!quorate && <Notice tone="warn">Quorum is lost, but this cluster runs without it.</Notice>}
      {hazards.map(({ message }) => (
        <Notice key={message} tone="bad">
          <ReasonText reason={{ message }} />
        </Notice>
      ))}
      {scenario.grade === 'out-of-memory' && <Notice tone="bad">This failure {scenario.effect}.</Notice>}
      {!settles && (
        <Notice tone="warn" title="Never settles">
          The manager would keep moving resources for ever.
        </Notice>
      )}
      <Columns>
        <Stack gap="lg">
          {troubles.length > 0 && (
            <Part title={`${formatNumber(troubles.length)} in trouble`}>
              <TroubleList troubles={troubles} />
            </Part>
          )}
          {stranded.length + failed.length > 0 && (
            <Safeguards question={{ nodes, ...sweep }} otherwise="Berth found no change that helps." />
          )}
          {stranded.length > 0 && <Afterwards nodes={nodes} />}
          {acceptable.length > 0 && (
            <Part title="Or live with it">
              <AcceptButtons resources={acceptable} />
            </Part>
          )}
          <RoleChanges actions={failure.roleChanges} />
          <Part
            title={
              moves.length > 0
                ? `${countOf(moves.length, 'move')} · ${countOf(restarts, 'restart')}`
                : 'Moves'
            }
          >
            {moves.length > 0 ? <MoveList moves={moves} /> : <Soft>Nothing moves.</Soft>}
          </Part>
          {failedMoves.length > 0 && (
            <Part title={countOf(failedMoves.length, 'failed move')}>
              <MoveList moves={failedMoves} />
            </Part>
          )}
        </Stack>
        <Stack gap="lg">
          <Part title="Load afterwards">
            <LoadTable loads={loads} />
          </Part>
          {guestsDown.length > 0 && (
            <Part title={`${formatNumber(guestsDown.length)} outside HA, and so down`}>
              <GuestList ids={guestsDown} />
            </Part>
          )}
        </Stack>
      </Columns>
    </>
  );
}

function Safeguards({
  question,
  otherwise,
}: {
  question: Sweep & { nodes: string[] };
  otherwise: string;
}): ReactNode {
  const pending = useAnswer('resilience/safeguards', { ...question, warningLevel: useWarningLevel() });
  return (
    <Part title="Prevent it now">
      <Answered pending={pending} label="Looking for fixes">
        {({ items, cures, complete }) => (
          <Stack gap={6}>
            {items.map((safeguard, index) => (
              <Offer key={index} plan={safeguard} isBest={index === 0}>
                <SafeguardResult safeguard={safeguard} />
              </Offer>
            ))}
            {cures.map((message) => (
              <span key={message}>
                <ReasonText reason={{ message }} />
              </span>
            ))}
            {!complete ? (
              <Soft>The time limit came first, so there may be other fixes.</Soft>
            ) : (
              items.length + cures.length === 0 && <Soft>{otherwise}</Soft>
            )}
          </Stack>
        )}
      </Answered>
    </Part>
  );
}

function SafeguardResult({
  safeguard: { left, moves, after },
}: {
  safeguard: Schemas['Safeguards']['items'][number];
}): ReactNode {
  return (
    <Soft>
      {after.notSurvived === 0 ? (
        <Tag {...GRADE_LOOKS[after.grade]} label={`Then: ${after.label}`} title={after.message} />
      ) : (
        `Afterwards: ${after.message}`
      )}{' '}
      {left.length > 0 && `After this failure, ${listOf(left, 3)} would still not run. `}
      {moves > 0 ? `${countOf(moves, 'move')} now.` : 'Nothing moves now.'}
    </Soft>
  );
}

function Afterwards({ nodes }: { nodes: string[] }): ReactNode {
  const failure = failureOf(nodes);
  const pending = useAnswer('rescue', failure);
  return (
    <Part title="Or rescue it afterwards">
      <Answered pending={pending} label="Searching for a rescue">
        {(rescue) => <RescueOutcome rescue={rescue} event={[failure]} />}
      </Answered>
    </Part>
  );
}
