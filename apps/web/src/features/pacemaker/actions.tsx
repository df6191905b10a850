import type { Action, StepResult } from '@berth/model';
import { List, Stack, Text } from '@mantine/core';
import { upperFirst } from 'es-toolkit';
import type { ReactNode } from 'react';
import { MoveList, ResourceLink } from '../../cluster';
import { countOf, Eyebrow, Time, useShowMore } from '../../ui';

function ActionWords({ action, resource, node, from }: Action): ReactNode {
  return (
    <>
      {upperFirst(action)} <ResourceLink id={resource} />
      {action === 'migrate' ? `live from ${from} to ${node}` : `on ${node}`}
    </>
  );
}

/** Below the moves of a step: its actions in order, and what a further run would still move. */
export function PacemakerActions({ result }: { result: StepResult }): ReactNode {
  const { actions = [], laterMoves = [], changesAt } = result;
  const [shown, more] = useShowMore(actions, 12);
  return (
    <>
      {actions.length > 0 && (
        <Stack gap={2} align="start">
          <Eyebrow>{countOf(actions.length, 'action')}, in order</Eyebrow>
          <List type="ordered" size="sm" aria-label="Actions">
            {shown.map((action, index) => (
              <List.Item key={index}>
                <ActionWords {...action} />
              </List.Item>
            ))}
          </List>
          {more}
        </Stack>
      )}
      {laterMoves.length > 0 && (
        <Stack gap={2}>
          <Eyebrow>The next run would move {laterMoves.length} more</Eyebrow>
          <MoveList moves={laterMoves} />
        </Stack>
      )}
      {changesAt && (
        <Text c="dimmed">
          A date rule or timeout next matters on <Time at={changesAt} precision="minute" />.
        </Text>
      )}
    </>
  );
}
