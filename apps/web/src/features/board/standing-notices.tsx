import { listOf } from '@berth/model';
import { Anchor } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { AssumptionNotices, HazardNotices, labelOf, UnsupportedNotices, useCluster } from '../../cluster';
import { countOf, Notice } from '../../ui';
import { RescueButton } from '../planning/rescue-button';
import { PendingMoves } from './pending-moves';

/** What is wrong with the cluster as stored. The tray says the same of a draft. */
export function StandingNotices(): ReactNode {
  const { name, stored } = useCluster();
  const { cluster, quorate, troubles, hazards, assumptions, droppedRules, unsupported } = stored;
  const seeRules = (
    <Anchor
      renderRoot={(props) => (
        <Link {...props} to="/clusters/$name/rules" params={{ name }} search={{ state: 'dropped' }} />
      )}
    >
      See why
    </Anchor>
  );
  return (
    <>
      {!quorate && (
        <Notice tone="bad" title="No quorum">
          Too few votes are left, so the manager recovers nothing.
        </Notice>
      )}
      <HazardNotices hazards={hazards} />
      {quorate && troubles.length > 0 && (
        <Notice
          tone="bad"
          title={`${countOf(troubles.length, 'resource')} in trouble`}
          action={<RescueButton />}
        >
          {listOf(troubles.map(({ resource }) => labelOf(cluster, resource)))}.
        </Notice>
      )}
      {droppedRules.length > 0 && (
        <Notice tone="bad" title={countOf(droppedRules.length, 'dropped rule')} action={seeRules}>
          The manager ignores {listOf(droppedRules)}.
        </Notice>
      )}
      <UnsupportedNotices unsupported={unsupported} />
      {/* The verdict above says what is not checked. */}
      <AssumptionNotices assumptions={assumptions.filter(({ unchecked }) => !unchecked)} />
      <PendingMoves />
    </>
  );
}
