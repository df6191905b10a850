import { simulate, type Simulation } from '@berth/engine';
import type { Change } from '@berth/model';
import * as lib from '@berth/planning';
import type {
  NodePool,
  PoolStandby,
  Recipe,
  Resilience,
  SolverContext,
  StandbySettings,
} from '@berth/planning';
import { once } from 'es-toolkit';
import { DEFAULT_TIME_LIMIT, type Question } from '../../planning/planning.schemas';
import { afterDraft, type Draft, type Start } from './start';

const loadSolver = once(() => lib.Solver.load());

/** Makes a job of a planning function, which is asked of the state that the question's draft leads to. */
function question<Options, Answer>(
  answer: (drafted: Simulation, options: Options, context: SolverContext, start: Start) => Answer,
): (start: Start, input: Question & Options) => Promise<Answer> {
  return async (start, input) => {
    const solver = await loadSolver();
    const budget = new lib.Budget(input.timeLimit ?? DEFAULT_TIME_LIMIT, start.report);
    const now = input.now ? new Date(input.now) : start.now;
    const simulation = start.simulation.holdsAt(now)
      ? start.simulation
      : simulate(start.simulation.cluster, now);
    return answer(afterDraft({ ...start, simulation }, input), input, { now, budget, solver }, start);
  };
}

export const sweep = question(lib.sweep);
export const inspectFailure = question(lib.inspectFailure);
export const safeguards = question(lib.safeguards);
export const planMaintenance = question(lib.planMaintenance);
export const planRollingUpdate = question(lib.planRollingUpdate);
export const findGrowth = question(lib.findGrowth);
export const advise = question((drafted, _: object, context) => lib.advise(drafted, context));

export const rescue = question((drafted, { changes }: { changes: Change[] }, context) =>
  lib.rescue(drafted, changes, context),
);

export const followRecipe = question((drafted, { recipe }: { recipe: Recipe }, context) =>
  lib.followRecipe(drafted, recipe, context),
);

/** The stored cluster's sweep of single failures, which heads its board and is what drafts are compared with. */
export const baseline = (start: Start): Promise<Resilience> => sweep(start, {});

export const impact = question((drafted, { baseline }: { baseline: Resilience }, context) =>
  lib.compareResilience(baseline, lib.sweep(drafted, {}, context)),
);

export function standby(
  start: Start,
  { pools, settings, ...draft }: Draft & { pools: NodePool[]; settings: StandbySettings },
): { items: PoolStandby[] } {
  return { items: lib.standbyOf(afterDraft(start, draft), pools, settings) };
}
