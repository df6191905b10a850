import type { Simulation, Transition } from '@berth/engine';
import type { SolverContext } from '../context';
import type { Instruction, Replay } from '../plan';
import type { AdviceItem, GuestNote } from './schema';

/** A finding whose fixes are still to be tried. */
export interface Observation extends Pick<AdviceItem, 'code' | 'title' | 'message'> {
  rules?: string[];
  resources?: string[];
  guests?: GuestNote[];
  cures?: string[];
  /** Worked out only if there is time, and only until enough of them work. */
  proposals?: (context: SolverContext) => Iterable<Instruction[]>;
  /** Whether a proposal that the manager accepts also ends what was found. By default, any does. */
  isCured?: (after: Replay, context: SolverContext) => boolean;
}

/** The cluster once it has settled, and how it got there. */
export interface SettledCluster {
  simulation: Simulation;
  outcome: Transition['outcome'];
}

export type Check = (settled: SettledCluster, context: SolverContext) => Observation[];

/** Each edit as a proposal of its own. */
export const alternatives = (edits: Instruction[]): Instruction[][] => edits.map((edit) => [edit]);
