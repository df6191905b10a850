import type { Simulation } from '@berth/engine';
import { sortBy } from 'es-toolkit';
import { settle, withShare, type SolverContext } from '../context';
import { setStates } from '../nodes';
import { toPlan } from '../plan';
import { preventions } from '../rescue/prevention';
import type { Safeguards } from './schema';
import { sweep } from './sweep';

const MOST_SAFEGUARDS = 4;

/** What to change now so that a failure strands less, each with how the whole cluster then stands. */
export function safeguards(
  simulation: Simulation,
  { nodes, warningLevel }: { nodes: string[]; warningLevel?: number },
  context: SolverContext,
): Safeguards {
  const searching = withShare(context, 2 / 3);
  const found = preventions(settle(simulation, context), setStates(nodes, 'offline'), searching);
  const triedAll = !searching.budget.isSpent;
  const judged = found.slice(0, MOST_SAFEGUARDS).map(({ plan, end, moves, left }) => ({
    ...toPlan(plan),
    moves,
    left: left.map(({ resource }) => resource),
    after: sweep(end, { warningLevel }, context).verdict,
  }));
  const items = sortBy(judged, [({ after }) => !after.complete, ({ after }) => after.notSurvived]);
  return { items, complete: triedAll && !context.budget.isSpent };
}
