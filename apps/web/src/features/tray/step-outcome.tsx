import { listOf, type Place, type StepResult } from '@berth/model';
import { Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import {
  AssumptionNotices,
  labelOf,
  MoveList,
  OutcomeNotices,
  placeOf,
  TroubleList,
  UnsupportedNotices,
  type Snapshot,
} from '../../cluster';
import { countOf, Eyebrow, formatNumber } from '../../ui';
import { PacemakerActions } from '../pacemaker/actions';
import { RescueButton } from '../planning/rescue-button';
import { LoadNotices } from './load-notices';

interface StepOutcomeProps {
  result: StepResult;
  before: Snapshot;
  offersRescue?: boolean;
}

/** All that the manager does in one step, worst first. */
export function StepOutcome({ result, before, offersRescue }: StepOutcomeProps): ReactNode {
  const { moves, troubles, failedMoves = [], retrying = [] } = result;
  const restarts = moves.filter(({ action }) => action === 'relocate' || action === 'recover').length;
  return (
    <>
      <OutcomeNotices outcome={result} droppedBefore={before.droppedRules} />
      <UnsupportedNotices unsupported={result.unsupported} />

      {troubles.length > 0 && (
        <Stack gap={2}>
          <Group justify="space-between">
            <Eyebrow>{formatNumber(troubles.length)} in trouble</Eyebrow>
            {offersRescue && <RescueButton />}
          </Group>
          <TroubleList troubles={troubles} />
        </Stack>
      )}
      {failedMoves.length > 0 && (
        <Stack gap={2}>
          <Eyebrow>{countOf(failedMoves.length, 'move fails', 'moves fail')}</Eyebrow>
          <MoveList moves={failedMoves} failed={{ retrying }} />
        </Stack>
      )}
      <LoadNotices result={result} before={before} />
      {moves.length === 0 ? (
        <Text c="dimmed">Nothing moves.</Text>
      ) : (
        <Stack gap={2} mt={4}>
          <Eyebrow>
            {countOf(moves.length, 'move')}
            {restarts > 0 && ` · ${countOf(restarts, 'restart')}`}
          </Eyebrow>
          <MoveList moves={moves} />
        </Stack>
      )}
      {result.actions ? (
        <PacemakerActions result={result} />
      ) : (
        <StartsAndStops result={result} before={before} />
      )}
      <AssumptionNotices assumptions={result.assumptions} />
    </>
  );
}

function StartsAndStops({ result, before }: StepOutcomeProps): ReactNode {
  const sentence = (from: Place['state'], to: Place['state'], verb: string): ReactNode => {
    const names = Object.entries(result.changed ?? {})
      .filter(([id, { state }]) => state === to && placeOf(before, id)?.state === from)
      .map(([id]) => labelOf(before.cluster, id));
    return names.length > 0 && <Text>{`${listOf(names, 4)} ${verb}${names.length === 1 ? 's' : ''}.`}</Text>;
  };
  return (
    <>
      {sentence('running', 'stopped', 'stop')}
      {sentence('stopped', 'running', 'start')}
    </>
  );
}
