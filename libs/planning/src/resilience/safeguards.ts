import type { Simulation } from '@berth/engine';
import { difference, sortBy } from 'es-toolkit';
import { settle, withShare, type SolverContext } from '../context';
import { obstaclesOn } from '../guests/exposure';
import { nodesIn, setStates } from '../nodes';
import { toPlan } from '../plan';
import { preventions } from '../rescue/prevention';
import type { Safeguards, SweepOptions } from './schema';
import { sweep } from './sweep';

const MOST_SAFEGUARDS = 4;
const MOST_CURED = 8;

/** What to change now so that less is down after a failure, each with the verdict that the sweep then gives. */
export function safeguards(
  simulation: Simulation,
  { nodes, failures, by, warningLevel }: SweepOptions & { nodes: string[] },
  context: SolverContext,
): Safeguards {
  const searching = withShare(context, 2 / 3);
  const [settled, failure] = [settle(simulation, context), setStates(nodes, 'offline')];
  const found = preventions(settled, failure, searching);
  const triedAll = !searching.budget.isSpent;
  const judged = found.slice(0, MOST_SAFEGUARDS).map(({ plan, end, moves, left }) => ({
    ...toPlan(plan),
    moves,
    left: left.map(({ resource }) => resource),
    after: sweep(end, { failures, by, warningLevel }, context).verdict,
  }));
  const items = sortBy(judged, [({ after }) => !after.complete, ({ after }) => after.notSurvived]);
  const left = found[0]?.left ?? settled.step(failure, { now: context.now }).outcome.troubles;
  const survivors = difference(nodesIn(settled.cluster, 'online'), nodes);
  const cures = left
    .slice(0, MOST_CURED)
    .flatMap(({ resource }) =>
      obstaclesOn(settled, resource, survivors).flatMap(({ cure }) =>
        cure ? `For ${resource}: ${cure}` : [],
      ),
    );
  return { items, cures, complete: triedAll && !context.budget.isSpent };
}
