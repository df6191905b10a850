import type { Simulation } from '@berth/engine';
import { Refusal } from '@berth/model';

const MOST_VALUES = 5_000_000;
const VALUES_IN_A_VERDICT = 10;

export function valuesToExplain({ cluster }: Simulation, resources: number): number {
  return resources * cluster.nodes.length * VALUES_IN_A_VERDICT;
}

export function refuseHugeAnswer(values: number, cure: string): void {
  if (values > MOST_VALUES) throw new Refusal('answer-too-large', `The answer would be too large. ${cure}`);
}
