import type { Explanation, Verdict } from '@berth/model';
import { Table } from '@mantine/core';
import { IconAlertOctagon, IconBan, IconCheck, IconPoint } from '@tabler/icons-react';
import { orderBy, uniq } from 'es-toolkit';
import { Fragment, type CSSProperties, type ReactNode } from 'react';
import { Reasons, ReasonText, useCluster } from '../../cluster';
import { Soft, Tag, useShowMore, type Look } from '../../ui';
import { cannotStartHere, meritScale, scoreText } from './scores';
import classes from './verdict-table.module.css';

const isCandidate = ({ refusals }: Verdict): boolean => refusals.length === 0;

function lookOf(verdict: Verdict): Look {
  if (verdict.chosen) return { label: 'Chosen', tone: 'accent', icon: IconCheck };
  if (isCandidate(verdict)) return { label: 'Candidate', tone: 'neutral', icon: IconPoint };
  return { label: 'Excluded', tone: 'bad', icon: IconBan };
}

/** A row for each node: the winner, the other candidates by score, then the excluded. `marked` comes early. */
export function VerdictTable({
  explanation,
  marked,
}: {
  explanation: Explanation;
  marked?: string;
}): ReactNode {
  const { manager } = useCluster();
  const merit = meritScale(explanation);
  const isOfNote = ({ current, node }: Verdict): boolean => current || node === marked;
  const [rows, more] = useShowMore(
    orderBy(explanation.verdicts, ['chosen', isOfNote, isCandidate, merit], ['desc']),
    12,
  );
  const hasPriorities = explanation.verdicts.some(({ priority }) => priority !== null);

  return (
    <>
      <Table className={classes.table} aria-label="Each node’s verdict">
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Node</Table.Th>
            <Table.Th>Verdict</Table.Th>
            {hasPriorities && <Table.Th ta="right">Priority</Table.Th>}
            <Table.Th ta="right" miw={110}>
              Score
            </Table.Th>
            <Table.Th w="55%" pl="lg">
              Why ({explanation.better} scores win)
            </Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((verdict) => (
            <Table.Tr
              key={verdict.node}
              data-chosen={verdict.chosen || undefined}
              data-marked={verdict.node === marked || undefined}
            >
              <Table.Th scope="row">
                {verdict.node} {verdict.current && <Soft>{verdict.chosen ? 'stays' : 'from here'}</Soft>}
              </Table.Th>
              <Table.Td>
                <Tag quiet {...lookOf(verdict)} />
              </Table.Td>
              {hasPriorities && <Table.Td ta="right">{verdict.priority ?? '–'}</Table.Td>}
              <Table.Td>
                <span className={classes.score}>
                  {isCandidate(verdict) && verdict.score !== null && (
                    <span
                      className={classes.bar}
                      style={{ '--merit': `${10 + 90 * merit(verdict)}%` } as CSSProperties}
                    />
                  )}
                  {scoreText(verdict.score, manager)}
                </span>
              </Table.Td>
              <Table.Td pl="lg">
                <Reasons reasons={verdict.refusals} />
                <Obstacles verdict={verdict} />
                {isCandidate(verdict) ? (
                  <Parts verdict={verdict} />
                ) : (
                  verdict.parts.length > 0 && (
                    <details open={verdict.node === marked}>
                      <summary>Its score’s parts</summary>
                      <Parts verdict={verdict} />
                    </details>
                  )
                )}
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {more}
    </>
  );
}

/** Of a promotable clone: each node's score for promoting its instance, in parts that add up. */
export function PromotionTable({ explanation }: { explanation: Explanation }): ReactNode {
  const { manager } = useCluster();
  const scored = explanation.verdicts.flatMap(({ node, promotion }) =>
    promotion ? { node, ...promotion } : [],
  );
  const [rows, more] = useShowMore(orderBy(scored, ['chosen', 'score'], ['desc']), 12);
  if (rows.length === 0) return null;
  return (
    <>
      <Table className={classes.table} aria-label="Promotion scores">
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Node</Table.Th>
            <Table.Th ta="right">Promotion score</Table.Th>
            <Table.Th w="55%" pl="lg">
              Its parts
            </Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map(({ node, chosen, score, parts }) => (
            <Table.Tr key={node} data-chosen={chosen || undefined}>
              <Table.Th scope="row">
                {node} {chosen && <Soft>promoted</Soft>}
              </Table.Th>
              <Table.Td ta="right">{scoreText(score, manager)}</Table.Td>
              <Table.Td pl="lg">
                <Parts verdict={{ parts }} />
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {more}
    </>
  );
}

function Obstacles({ verdict }: { verdict: Verdict }): ReactNode {
  const message = cannotStartHere(verdict);
  if (!message) return null;
  return (
    <p className={classes.obstacles} data-tone="bad">
      <IconAlertOctagon size={14} aria-hidden />
      <span>
        <ReasonText reason={{ message }} />{' '}
        <Soft>{uniq(verdict.obstacles!.map(({ cure }) => cure)).join(' ')}</Soft>
      </span>
    </p>
  );
}

function Parts({ verdict: { parts } }: { verdict: Pick<Verdict, 'parts'> }): ReactNode {
  const { manager } = useCluster();
  if (parts.length === 0) return null;
  return (
    <dl className={classes.parts} data-manager={manager}>
      {parts.map((part, index) => (
        <Fragment key={index}>
          <dt>{scoreText(part.value, manager)}</dt>
          <dd>
            <ReasonText reason={part} />
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}
