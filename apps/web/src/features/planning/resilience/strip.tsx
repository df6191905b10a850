import { describePeak } from '@berth/model';
import { UnstyledButton } from '@mantine/core';
import { orderBy } from 'es-toolkit';
import type { ReactNode } from 'react';
import { compareNaturally, countOf, useShowMore } from '../../../ui';
import { GRADE_LOOKS } from '../looks';
import classes from './picture.module.css';
import { keyOf, labelsOf, outcomeOf, severityOf, type PictureProps } from './scenarios';

const MOST_TILES = 64;
const MOST_DETAILED = 12;

/** A tile for each failure. Where there are too many to show, the worst come first. */
export function Strip({ scenarios, selected, onSelect }: PictureProps): ReactNode {
  const byName = scenarios.toSorted((a, b) => compareNaturally(keyOf(a), keyOf(b)));
  const [shown, more] = useShowMore(
    byName.length > MOST_TILES ? orderBy(byName, [severityOf], ['desc']) : byName,
    MOST_TILES,
  );
  const isDetailed = scenarios.length <= MOST_DETAILED;
  return (
    <ul className={classes.strip} data-detailed={isDetailed || undefined} aria-label="Failures">
      {shown.map((scenario) => {
        const { tone, icon: GradeIcon } = GRADE_LOOKS[scenario.grade];
        return (
          <li key={keyOf(scenario)}>
            <UnstyledButton
              className={classes.tile}
              data-tone={tone}
              aria-pressed={scenario === selected}
              onClick={() => onSelect(scenario)}
            >
              <strong>{labelsOf(scenario).join(' + ')}</strong>
              <span className={classes.outcome}>
                <GradeIcon size={15} aria-hidden />
                {outcomeOf(scenario)}
              </span>
              {isDetailed && scenario.quorate && (
                <small>
                  {countOf(scenario.moves, 'move')}
                  <br />
                  {scenario.peak ? describePeak(scenario.peak) : 'Size unknown'}
                </small>
              )}
            </UnstyledButton>
          </li>
        );
      })}
      {more && <li>{more}</li>}
    </ul>
  );
}
