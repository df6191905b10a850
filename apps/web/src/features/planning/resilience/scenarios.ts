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

/** Higher is worse: by grade, then by how much is stranded, or else by the fullest node. */
export function severityOf({ grade, stranded, peak }: Scenario): number {
  const extent = stranded.length || (peak?.percent ?? 0);
  return Object.keys(GRADE_LOOKS).indexOf(grade) + extent / (extent + 1);
}

export function outcomeOf({ grade, stranded, settles }: Scenario): string {
  if (grade === 'strands') return `${formatNumber(stranded.length)} stranded`;
  return grade === 'tight' && !settles ? 'Never settles' : GRADE_LOOKS[grade].label;
}
