import { simulate, type Simulation } from '@berth/engine';
import type { Change } from '@berth/model';
import * as lib from '@berth/planning';
import { once } from 'es-toolkit';
import { DEFAULT_TIME_LIMIT, type LoadQuestion, type Question } from '../../planning/planning.schemas';
import { afterDraft, type Draft, type Start } from './start';

type Planning<Options, Context, Answer> = (
  drafted: Simulation,
  options: Question & Options,
  context: Context,
  start: Start,
) => Answer;
type Job<Options, Answer> = (start: Start, question: Question & Options) => Answer;

const loadSolver = once(() => lib.Solver.load());

/** Makes a job of a planning function, which is asked of the state that the question's draft leads to. */
function question<Options, Answer>(answer: Planning<Options, lib.Context, Answer>): Job<Options, Answer> {
  return (start, input) => {
    const budget = new lib.Budget(input.timeLimit ?? DEFAULT_TIME_LIMIT, start.report);
    const now = input.now ? new Date(input.now) : start.now;
    const simulation = start.simulation.holdsAt(now)
      ? start.simulation
      : simulate(start.simulation.cluster, now);
    return answer(afterDraft({ ...start, simulation }, input), input, { now, budget }, start);
  };
}

function withSolver<Options, Answer>(
  answer: Planning<Options, lib.SolverContext, Answer>,
): Job<Options, Promise<Answer>> {
  return question(async (drafted, options, context, start) =>
    answer(drafted, options, { ...context, solver: await loadSolver() }, start),
  );
}

export const sweep = question(lib.sweep);
export const inspectFailure = question(lib.inspectFailure);
export const planCapacity = question(lib.planCapacity);
export const findGrowth = question(lib.findGrowth);
export const safeguards = withSolver(lib.safeguards);
export const planMaintenance = withSolver(lib.planMaintenance);
export const advise = withSolver((drafted, _: object, context) => lib.advise(drafted, context));

export const planRollingUpdate = withSolver(
  (drafted, { warningLevel, steps: draft }: LoadQuestion, context, { name, revision, simulation: stored }) =>
    lib.planRollingUpdate(drafted, { warningLevel, source: { name, revision, stored, draft } }, context),
);

export const rescue = withSolver((drafted, { changes }: { changes: Change[] }, context) =>
  lib.rescue(drafted, changes, context),
);

export const followRecipe = withSolver((drafted, { recipe }: { recipe: lib.Recipe }, context) =>
  lib.followRecipe(drafted, recipe, context),
);

/** The stored cluster's sweep of single failures, which heads its board and is what drafts are compared with. */
export const baseline = (start: Start): lib.Resilience => sweep(start, {});

export const impact = question((drafted, { baseline }: { baseline: lib.Resilience }, context, start) =>
  lib.resilienceImpact(start.simulation, drafted, context, baseline),
);

export function standby(
  start: Start,
  { pools, settings, ...draft }: Draft & { pools: lib.NodePool[]; settings: lib.StandbySettings },
): { items: lib.PoolStandby[] } {
  return { items: lib.standbyOf(afterDraft(start, draft), pools, settings) };
}
