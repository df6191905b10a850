import { difference } from 'es-toolkit';
import type { Schemas } from '../../../api';
import { formatNumber } from '../../../ui';
import { GRADE_LOOKS } from '../looks';

export type Scenario = Schemas['Scenario'];

export interface PictureProps {
  scenarios: readonly Scenario[];
  selected: Scenario;
  onSelect: (scenario: Scenario) => void;
}

/** What fails: the nodes, or the racks or sites. */
export const labelsOf = ({ values, nodes }: Scenario): string[] => values ?? nodes;
export const keyOf = (scenario: Scenario): string => labelsOf(scenario).join();

/** Higher is worse: by grade, then by how much is down, or else by the fullest node. */
export function severityOf({ grade, stranded, failed, peak }: Scenario): number {
  const extent = stranded.length + failed.length || (peak?.percent ?? 0);
  return Object.keys(GRADE_LOOKS).indexOf(grade) + extent / (extent + 1);
}

export function outcomeOf({ grade, stranded, failed, accepted }: Scenario): string {
  if (grade === 'survives' && accepted.length > 0)
    return `${formatNumber(accepted.length)} down, as accepted`;
  if (grade === 'strands') return `${formatNumber(difference(stranded, accepted).length)} stranded`;
  return grade === 'ends-in-error'
    ? `${formatNumber(difference(failed, accepted).length)} in error`
    : GRADE_LOOKS[grade].label;
}
