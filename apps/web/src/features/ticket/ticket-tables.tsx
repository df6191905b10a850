import { fullnessOf, listOf, type Meter, type Step } from '@berth/model';
import { Table, Text } from '@mantine/core';
import { maxBy, uniq, upperFirst } from 'es-toolkit';
import type { ReactNode } from 'react';
import { ReasonText, type Snapshot } from '../../cluster';
import { Eyebrow, Failure, Loading, meterName } from '../../ui';
import { GRADE_LOOKS } from '../planning/looks';
import { useAnswer } from '../planning/use-answer';

const percentOf = (meter: Meter | undefined): number | undefined =>
  (meter && fullnessOf(meter)?.percent) ?? undefined;

/** "40% → 55%", with the highest value on the way if that is above both. */
function progression(values: (number | undefined)[], unit = ''): string {
  const rounded = values.map((value) => (value === undefined ? undefined : Math.round(value)));
  const [first, last] = [rounded[0], rounded.at(-1)];
  const peak = maxBy(rounded, (value) => value ?? 0) ?? 0;
  const text = (value: number | undefined): string => (value === undefined ? '–' : `${value}${unit}`);
  const ends = first === last ? text(first) : `${text(first)} → ${text(last)}`;
  return peak > Math.max(first ?? 0, last ?? 0) ? `${ends} (${text(peak)} meanwhile)` : ends;
}

/** Each node's load before the first step and after the last, and at its highest between them. */
export function LoadsByStep({ snapshots }: { snapshots: Snapshot[] }): ReactNode {
  const byStep = snapshots.map(({ loads }) => new Map(loads.map((load) => [load.node, load])));
  const all = snapshots.flatMap(({ loads }) => loads);
  const meters = uniq(all.flatMap((load) => load.meters.map(({ name }) => name)));
  return (
    <Table aria-label="Load before and after">
      <Table.Thead>
        <Table.Tr>
          {['Node', 'Running', ...meters.map((name) => upperFirst(meterName(name)))].map((title) => (
            <Table.Th key={title}>{title}</Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {uniq(all.map(({ node }) => node)).map((node) => {
          const loads = byStep.map((step) => step.get(node));
          const percents = (name: string): (number | undefined)[] =>
            loads.map((load) => percentOf(load?.meters.find((meter) => meter.name === name)));
          return (
            <Table.Tr key={node}>
              <Table.Th scope="row">{node}</Table.Th>
              <Table.Td>{progression(loads.map((load) => load?.running))}</Table.Td>
              {meters.map((name) => (
                <Table.Td key={name}>{progression(percents(name), '%')}</Table.Td>
              ))}
            </Table.Tr>
          );
        })}
      </Table.Tbody>
    </Table>
  );
}

/** The verdict after the last step, and after each earlier one that leaves a node out. */
export function FurtherFailures({ steps, snapshots }: { steps: Step[]; snapshots: Snapshot[] }): ReactNode {
  const online = ({ cluster }: Snapshot): number =>
    cluster.nodes.filter(({ state }) => state === 'online').length;
  return steps.map((_step, index) => {
    const [after, isLast] = [snapshots[index + 1]!, index === steps.length - 1];
    return (
      (isLast || online(after) < online(snapshots[0]!)) && (
        <div key={index}>
          <Eyebrow>{isLast ? 'Afterwards' : `After step ${index + 1}`}</Eyebrow>
          <SingleFailures steps={steps.slice(0, index + 1)} />
        </div>
      )
    );
  });
}

function SingleFailures({ steps }: { steps: Step[] }): ReactNode {
  const { answer, isStale, error, retry } = useAnswer('resilience', {}, { steps });
  if (error) return <Failure error={error} retry={retry} />;
  if (!answer || isStale) return <Loading label="Trying every failure" />;
  return (
    <>
      <Text mb={4}>
        <ReasonText reason={answer.verdict} />
      </Text>
      {answer.scenarios
        .filter(({ grade }) => GRADE_LOOKS[grade].tone === 'bad')
        .map(({ nodes, effect }) => (
          <Text key={nodes.join()} mt={2}>
            Losing <b>{listOf(nodes)}</b> <ReasonText reason={{ message: effect }} />
          </Text>
        ))}
    </>
  );
}
