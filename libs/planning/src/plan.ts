import { objectToWrite, type Simulation } from '@berth/engine';
import { stepSchema, type Change, type Move } from '@berth/model';
import { z } from 'zod';
import type { Context } from './context';

/** One step of a plan, with what it asks of the administrator. */
export interface Instruction {
  text: string;
  changes: Change[];
}

export const planSchema = z
  .object({
    steps: z.array(stepSchema).describe('In the form that a preview takes.'),
    instructions: z.array(z.string()).describe('One sentence for each step.'),
  })
  .meta({ id: 'Plan' });
export type Plan = z.infer<typeof planSchema>;

export function toPlan(instructions: readonly Instruction[]): Plan {
  return {
    steps: instructions.map(({ changes }) => ({ changes })),
    instructions: instructions.map(({ text }) => text),
  };
}

export function instructionsOf({ steps, instructions }: Plan): Instruction[] {
  return steps.map(({ changes }, index) => ({ changes, text: instructions[index]! }));
}

export interface Replay {
  end: Simulation;
  moves: Move[];
  settles: boolean;
}

/** Carries a plan out, unless the manager would refuse a step of it or drop a rule over it. */
export function replay(
  start: Simulation,
  plan: readonly Instruction[],
  { now }: Context,
): Replay | undefined {
  const result: Replay = { end: start, moves: [], settles: true };
  for (const step of plan) {
    const { outcome, next } = result.end.step(step.changes, { now });
    // Unrest may have another cause than the plan, so it is for the caller to judge.
    if (objectToWrite(result.end, [step], [{ ...outcome, settles: true }])) return undefined;
    result.end = next;
    result.moves.push(...outcome.moves);
    result.settles = outcome.settles;
  }
  return result;
}
