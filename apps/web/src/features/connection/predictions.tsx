import type { Place } from '@berth/model';
import { Table, Text } from '@mantine/core';
import {
  IconAlertTriangle,
  IconArrowRight,
  IconCircleCheck,
  IconHourglass,
  IconPlayerSkipForward,
} from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { sortBy } from 'es-toolkit';
import type { ReactNode } from 'react';
import { ResourceLink, useCluster } from '../../cluster';
import { countOf, Loaded, Section, Soft, Tag, Time, useShowMore, type Look } from '../../ui';
import classes from './connection.module.css';
import { predictionsQuery, type Prediction } from './queries';

export const VERDICT_LOOKS: Record<Prediction['verdict'], Look> = {
  pending: { label: 'Under way', tone: 'info', icon: IconHourglass },
  held: { label: 'Held', tone: 'good', icon: IconCircleCheck },
  missed: { label: 'Missed', tone: 'warn', icon: IconAlertTriangle },
  overtaken: { label: 'Overtaken', tone: 'neutral', icon: IconPlayerSkipForward },
};

const STATUS_LOOKS: Record<Prediction['outcomes'][number]['status'], Look> = {
  waiting: { label: 'Waiting', tone: 'neutral', icon: IconHourglass },
  moving: { label: 'Moving', tone: 'info', icon: IconArrowRight },
  confirmed: { label: 'As predicted', tone: 'good', icon: IconCircleCheck },
  differs: { label: 'Differs', tone: 'warn', icon: IconAlertTriangle },
};

export function describeVerdict({ verdict, outcomes }: Prediction): string {
  const confirmed = outcomes.filter(({ status }) => status === 'confirmed').length;
  const tally = `${confirmed} of ${countOf(outcomes.length, 'resource')} as predicted`;
  return {
    pending: `Following the manager: ${tally} so far.`,
    held: `The prediction held: ${tally}.`,
    missed: `The prediction missed: ${tally}.`,
    overtaken: `Another event came first, with ${tally}.`,
  }[verdict];
}

export function PredictionsSection(): ReactNode {
  const query = useQuery(predictionsQuery(useCluster(), 50));
  return (
    <Section
      title="Predictions"
      description="After each failover, maintenance and applied draft, Berth compares its preview with what the cluster did."
    >
      <Loaded query={query}>{(predictions) => <PredictionList predictions={predictions} />}</Loaded>
    </Section>
  );
}

function PredictionList({ predictions }: { predictions: Prediction[] }): ReactNode {
  const [shown, more] = useShowMore(predictions, 5);
  if (predictions.length === 0)
    return <Text c="dimmed">Nothing has happened yet that would move a resource.</Text>;
  return (
    <div>
      {shown.map((prediction) => (
        <details key={prediction.id} className={classes.prediction}>
          <summary>
            <strong>{prediction.summary}</strong>
            <Soft>
              <Time at={prediction.madeAt} precision="minute" />
            </Soft>
            <Tag {...VERDICT_LOOKS[prediction.verdict]} />
          </summary>
          <OutcomeTable prediction={prediction} />
        </details>
      ))}
      {more}
    </div>
  );
}

export function OutcomeTable({ prediction }: { prediction: Prediction }): ReactNode {
  const [shown, more] = useShowMore(
    sortBy(prediction.outcomes, [({ status }) => Number(status !== 'differs')]),
    12,
  );
  return (
    <>
      <Table aria-label={`Predicted and actual: ${prediction.summary}`}>
        <Table.Thead>
          <Table.Tr>
            {['Resource', 'Before', 'Predicted', 'Actual', 'Result'].map((title) => (
              <Table.Th key={title}>{title}</Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {shown.map(({ resource, before, predicted, actual, status }) => (
            <Table.Tr key={resource}>
              <Table.Td>
                <ResourceLink id={resource} />
              </Table.Td>
              <PlaceCell place={before} />
              <PlaceCell place={predicted} />
              <PlaceCell place={actual} />
              <Table.Td>
                <Tag {...STATUS_LOOKS[status]} />
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {more}
    </>
  );
}

function PlaceCell({ place }: { place: Place | undefined }): ReactNode {
  return (
    <Table.Td>
      {place?.nodes.join()} {place?.state !== 'running' && <Soft>{place?.state ?? 'outside HA'}</Soft>}
    </Table.Td>
  );
}
