import type { Move } from '@berth/model';
import type { ReactNode } from 'react';
import { MoveList, ReasonText, ResourceLink, TroubleList } from '../../../cluster';
import { formatNumber, Soft, useShowMore } from '../../../ui';
import { GuestList, Part } from '../parts';
import classes from '../planning.module.css';
import type { Visit } from './concerns';

const counted = (title: string, { length }: readonly unknown[]): string =>
  `${title} · ${formatNumber(length)}`;

export function Moves({ title, moves }: { title: string; moves: readonly Move[] }): ReactNode {
  return (
    <Part title={counted(title, moves)}>
      {moves.length > 0 ? <MoveList moves={moves} /> : <Soft>Nothing moves.</Soft>}
    </Part>
  );
}

export function Staying({ visit: { staying } }: { visit: Visit }): ReactNode {
  if (staying.length === 0) return null;
  return (
    <Part title={counted('Stays', staying)}>
      <TroubleList troubles={staying} />
    </Part>
  );
}

export function LeftBehind({ visit: { guests } }: { visit: Visit }): ReactNode {
  if (guests.length === 0) return null;
  return (
    <Part title={counted('Outside HA, for you to move or stop', guests)}>
      <GuestList ids={guests} />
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
            <ResourceLink id={resource} /> stays on {node}.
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
