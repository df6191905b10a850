import type { Move } from '@berth/model';
import { Stack } from '@mantine/core';
import { partition } from 'es-toolkit';
import type { ReactNode } from 'react';
import type { Schemas } from '../../../api';
import { MoveList, ReasonText, ResourceLink, TroubleList } from '../../../cluster';
import { CodeBlock, formatNumber, Id, Notice, Soft, useShowMore } from '../../../ui';
import { SEVERITY_LOOKS } from '../looks';
import { GuestList, GuestName, Part } from '../parts';
import classes from '../planning.module.css';

export type Visit = Schemas['MaintenanceVisit'];

const counted = (title: string, { length }: readonly unknown[]): string =>
  `${title} · ${formatNumber(length)}`;

/** One notice for each severity, the worst first. */
export function Concerns({ visit: { concerns } }: { visit: Visit }): ReactNode {
  return Object.entries(SEVERITY_LOOKS).map(([severity, { tone }]) => {
    const messages = concerns.flatMap((concern) => (concern.severity === severity ? concern.message : []));
    return (
      messages.length > 0 && (
        <Notice key={severity} tone={tone}>
          <ReasonText reason={{ message: messages.join(' ') }} />
        </Notice>
      )
    );
  });
}

export function Moves({ title, moves }: { title: string; moves: readonly Move[] }): ReactNode {
  return (
    <Part title={counted(title, moves)}>
      {moves.length > 0 ? <MoveList moves={moves} /> : <Soft>Nothing moves.</Soft>}
    </Part>
  );
}

export function Staying({ visit: { staying } }: { visit: Visit }): ReactNode {
  const [running, down] = partition(staying, ({ kind }) => kind === 'on-maintenance-node');
  return Object.entries({ Stays: running, 'Stops, and runs nowhere': down }).map(
    ([title, troubles]) =>
      troubles.length > 0 && (
        <Part key={title} title={counted(title, troubles)}>
          <TroubleList troubles={troubles} />
        </Part>
      ),
  );
}

export function OutsideHa({ visit: { guests, guestPlans } }: { visit: Visit }): ReactNode {
  const [shown, more] = useShowMore(guestPlans, 8);
  if (guests.length === 0) return null;
  return (
    <Part title={counted('Outside HA, for you to move or stop', guests)}>
      {guestPlans.length === 0 ? (
        <GuestList ids={guests} />
      ) : (
        <ul className={classes.list} aria-label="Guests outside HA">
          {shown.map(({ guest, to, restart, why }) => (
            <li key={guest}>
              <GuestName id={guest} />{' '}
              {to ? `goes to ${to}${restart ? ', with a restart' : ''}.` : 'is shut down.'} <Soft>{why}</Soft>
            </li>
          ))}
        </ul>
      )}
      {more}
    </Part>
  );
}

export function NotReturning({ visit: { notReturning } }: { visit: Visit }): ReactNode {
  const [shown, more] = useShowMore(notReturning, 6);
  if (notReturning.length === 0) return null;
  return (
    <Part title={counted('Does not return', notReturning)}>
      <ul className={classes.list} aria-label="Resources that do not return">
        {shown.map(({ resource, node, why }) => (
          <li key={resource}>
            <ResourceLink id={resource} /> is then on {node}.
            <br />
            <Soft>
              <ReasonText reason={{ message: why }} />
            </Soft>
          </li>
        ))}
      </ul>
      {more}
    </Part>
  );
}

export function Tasks({ visit: { tasks } }: { visit: Visit }): ReactNode {
  return (
    <ol className={classes.tasks} aria-label="Steps">
      {tasks.map((task, index) => (
        <li key={index}>
          <Task task={task} number={index + 1} />
        </li>
      ))}
    </ol>
  );
}

function Task({ task, number }: { task: Schemas['MaintenanceTask']; number: number }): ReactNode {
  const { text, runOn, commands, events, check } = task;
  const [shown, more] = useShowMore(events, 6);
  return (
    <Stack gap={4}>
      <span>
        <ReasonText reason={{ message: text }} /> {runOn && `Run this on ${runOn}.`}
      </span>
      {commands.map((command) => (
        <CodeBlock key={command} code={command} label={`the command of step ${number}`} />
      ))}
      {events.length > 0 && (
        <ul className={classes.list}>
          {shown.map((message, index) => (
            <li key={index}>
              <ReasonText reason={{ message }} />
            </li>
          ))}
        </ul>
      )}
      {more}
      <Soft>
        Done when <Id>{check.command.replaceAll('\n', '; ')}</Id> shows {check.shows}.
      </Soft>
    </Stack>
  );
}
