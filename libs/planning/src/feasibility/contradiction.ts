import { compareText, listOf } from '@berth/model';
import { chunk, difference } from 'es-toolkit';
import { z } from 'zod';
import type { SolverContext } from '../context';
import { solvePlacement } from './placement';
import { resourcesBoundIn, rulesIn, underRules, type Constraints } from './constraints';
import type { Unsolved } from './solver';

export const contradictionSchema = z
  .object({
    rules: z
      .array(z.string())
      .describe('Empty if no rule is the cause, as with too few nodes or too small ones.'),
    resources: z.array(z.string()),
    minimal: z
      .boolean()
      .describe('Each rule is proven to be part of it. False if the time limit came first.'),
    message: z.string(),
  })
  .meta({ id: 'Contradiction' });
export type Contradiction = z.infer<typeof contradictionSchema>;

/** Cuts constraints that have no solution down to rules of which every one is needed for that. */
export function findContradiction(constraints: Constraints, context: SolverContext): Contradiction {
  const { rules, minimal } = neededRules(rulesIn(constraints), (some) =>
    solvePlacement(underRules(constraints, some), context),
  );
  const core = underRules(constraints, rules);
  const resources = rules.length > 0 ? resourcesBoundIn(core) : constraints.wanted;
  return {
    rules,
    resources: resources.toSorted(compareText),
    minimal,
    message: describe(rules, core, context),
  };
}

/** Of rules that nothing solves, those without any one of which something does. */
export function neededRules(
  all: string[],
  solve: (rules: string[]) => object | Unsolved,
): Pick<Contradiction, 'rules' | 'minimal'> {
  let rules = all;
  let minimal = true;
  // Most rules have no part in it, so they are tried in large batches first.
  for (let size = rules.length; size >= 1; size = size === 1 ? 0 : Math.ceil(size / 4)) {
    for (const batch of chunk(rules, size)) {
      const rest = difference(rules, batch);
      const result = solve(rest);
      if (result === 'infeasible') rules = rest;
      if (result === 'timed-out') minimal = false;
    }
  }
  return { rules: rules.toSorted(compareText), minimal };
}

export function cannotHold(rules: string[]): string {
  return `${listOf(rules)} ${rules.length === 1 ? 'cannot hold' : 'cannot hold together'}`;
}

function describe(rules: string[], core: Constraints, context: SolverContext): string {
  if (core.nodes.length === 0) return 'No node is left to run on.';
  const nodes = listOf(core.nodes);
  const isForRoom =
    core.capacities.length > 0 && typeof solvePlacement({ ...core, capacities: [] }, context) !== 'string';
  if (rules.length === 0) {
    return isForRoom
      ? `The resources need more capacity than is left on ${nodes}.`
      : `The resources cannot all run on ${nodes}.`;
  }
  return `${cannotHold(rules)} ${isForRoom ? 'within the capacity of' : 'on'} ${nodes}.`;
}
