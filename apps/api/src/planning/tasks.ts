import { preview, type Simulation } from '@berth/engine';
import type { Change, Step } from '@berth/model';
import {
  advise,
  findGrowth,
  followRecipe,
  inspectFailure,
  planMaintenance,
  planRollingUpdate,
  rescue,
  safeguards,
  sweep,
  type Advice,
  type Recipe,
  type RecipeResult,
  type Rescue,
  type SolverContext,
} from '@berth/planning';

/** Every question that a worker can answer. Each takes a cluster, its own arguments and a context. */
export const TASKS = {
  sweep,
  inspectFailure,
  safeguards,
  planMaintenance,
  planRollingUpdate,
  findGrowth,
  followRecipe: (start: Simulation, { recipe }: { recipe: Recipe }, context: SolverContext): RecipeResult =>
    followRecipe(start, recipe, context),
  rescue: (start: Simulation, { changes }: { changes: Change[] }, context: SolverContext): Rescue =>
    rescue(start, changes, context),
  advise: (start: Simulation, _: object, context: SolverContext): Advice => advise(start, context),
};

export type TaskName = keyof typeof TASKS;
export type ArgumentsOf<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[1];
export type AnswerOf<Name extends TaskName> = ReturnType<(typeof TASKS)[Name]>;

/** The cluster as a draft would leave it. */
export function afterDraft(start: Simulation, steps: Step[] | undefined, now: Date): Simulation {
  return steps ? preview(start, { steps }, now).end : start;
}

export function timeOf({ now }: { now?: string }): Date {
  return now ? new Date(now) : new Date();
}
