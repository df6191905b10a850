import { describePeak } from '@berth/model';
import { Group } from '@mantine/core';
import { countBy, uniq } from 'es-toolkit';
import type { KeyboardEvent, ReactNode } from 'react';
import { compareNaturally, countOf, formatNumber, Section, Tag } from '../../../ui';
import { GRADE_LOOKS } from '../looks';
import classes from './picture.module.css';
import { labelsOf, outcomeOf, type PictureProps, type Scenario } from './scenarios';

export const MOST_IN_MATRIX = 64;
const MOST_ROOMY = 10;

const ARROWS: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** One cell for each pair. It takes one stop of the Tab key, and the arrow keys move within it. */
export function PairMatrix({ scenarios, selected, onSelect }: PictureProps): ReactNode {
  const labels = uniq(scenarios.flatMap(labelsOf)).sort(compareNaturally);
  const [rows, columns] = [labels.slice(1), labels.slice(0, -1)];
  const pairs = new Map(scenarios.map((one) => [labelsOf(one).toSorted(compareNaturally).join('\n'), one]));
  const at = (row: number, column: number): Scenario | undefined =>
    pairs.get(`${columns[column]}\n${rows[row]}`);
  const counts = countBy(scenarios, ({ grade }) => grade);
  const isRoomy = labels.length <= MOST_ROOMY;

  const moveFocus = (event: KeyboardEvent<HTMLElement>, row: number, column: number): void => {
    const [down, right] = ARROWS[event.key] ?? [];
    if (down === undefined || right === undefined) return;
    event.preventDefault();
    const body = event.currentTarget.closest('tbody');
    body?.rows[row + down]?.cells[column + right + 1]?.querySelector('button')?.focus();
  };

  const cell = (row: number, column: number): ReactNode => {
    const scenario = at(row, column);
    if (!scenario) return null;
    const { tone, icon: GradeIcon } = GRADE_LOOKS[scenario.grade];
    const label = `${columns[column]} and ${rows[row]}: ${outcomeOf(scenario)}`;
    return (
      <button
        type="button"
        className={classes.cell}
        data-tone={tone}
        title={label}
        aria-label={label}
        aria-pressed={scenario === selected}
        tabIndex={scenario === selected ? 0 : -1}
        onClick={() => onSelect(scenario)}
        onKeyDown={(event) => moveFocus(event, row, column)}
      >
        {(isRoomy || scenario.grade !== 'survives') && <GradeIcon size={isRoomy ? 16 : 13} aria-hidden />}
        {isRoomy && scenario.grade === 'strands' && scenario.stranded.length}
      </button>
    );
  };

  const legend = (
    <Group gap={6}>
      {Object.entries(GRADE_LOOKS).map(([grade, look]) => {
        const count = counts[grade as Scenario['grade']];
        return count > 0 && <Tag key={grade} {...look} label={`${look.label}: ${formatNumber(count)}`} />;
      })}
    </Group>
  );
  return (
    <Section title="Every pair" description={summaryOf(selected)} actions={legend}>
      <div className={classes.scroller}>
        <table className={classes.matrix} data-roomy={isRoomy || undefined}>
          <tbody>
            {rows.map((label, row) => (
              <tr key={label}>
                <th scope="row">{label}</th>
                {columns.map((other, column) => (
                  <td key={other}>{cell(row, column)}</td>
                ))}
              </tr>
            ))}
          </tbody>
          <tfoot>
            <tr>
              <td aria-hidden />
              {columns.map((label) => (
                <th key={label} scope="col">
                  <span>{label}</span>
                </th>
              ))}
            </tr>
          </tfoot>
        </table>
      </div>
    </Section>
  );
}

/** A large matrix pushes the detail out of view, so the selected pair is summed up beside it. */
function summaryOf(scenario: Scenario): string {
  const { quorate, moves, peak } = scenario;
  const figures = quorate ? [countOf(moves, 'move'), ...(peak ? [describePeak(peak)] : [])] : [];
  return [labelsOf(scenario).join(' and '), outcomeOf(scenario), ...figures].join(' · ');
}
