import type { Change } from '@berth/model';
import { CloseButton } from '@mantine/core';
import { IconFlask, IconPencil } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { ReasonText, useCluster } from '../../cluster';
import { describeChanges, useDraftState } from '../../draft';
import { useShowMore } from '../../ui';
import classes from './change-list.module.css';

interface ChangeListProps {
  changes: readonly Change[];
  onRemove?: (changes: Change[]) => void;
}

export function ChangeList({ changes, onRemove }: ChangeListProps): ReactNode {
  const { manager, simulated } = useCluster();
  const { tentative } = useDraftState();
  const [lines, more] = useShowMore(describeChanges(changes, manager), 8);
  return (
    <>
      <ul className={classes.list} aria-label="Changes">
        {lines.map(({ text, changes }, index) => {
          const isSimulated = simulated.has(changes[0]!);
          const isTentative = tentative.includes(changes[0]!);
          const KindIcon = isSimulated ? IconFlask : IconPencil;
          const note = isTentative ? 'Not added yet' : isSimulated ? 'Simulated' : undefined;
          return (
            <li
              key={index}
              className={classes.change}
              data-tone={isSimulated ? 'simulated' : 'neutral'}
              data-tentative={isTentative || undefined}
            >
              <KindIcon size={14} aria-hidden />
              <span className={classes.text}>
                <ReasonText reason={{ message: text }} />{' '}
              </span>
              {note && <span className={classes.note}>{note}</span>}
              {onRemove && !isTentative && (
                <CloseButton
                  size={24}
                  iconSize={14}
                  aria-label={`Take out: ${text}`}
                  onClick={() => onRemove(changes)}
                />
              )}
            </li>
          );
        })}
      </ul>
      {more}
    </>
  );
}
