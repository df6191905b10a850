import type { Simulation } from '@berth/engine';
import type { Budget } from './budget';
import type { Solver } from './feasibility/solver';

export interface Context {
  /** The time for date rules. */
  now: Date;
  budget: Budget;
}

export interface SolverContext extends Context {
  solver: Solver;
}

export function withShare<Given extends Context>(context: Given, fraction: number): Given {
  return { ...context, budget: context.budget.share(fraction) };
}

/** The cluster once the manager has carried out what is pending. Every question starts from there. */
export function settle(simulation: Simulation, { now }: Context): Simulation {
  return simulation.step([], { now }).next;
}
