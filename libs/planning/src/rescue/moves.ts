import type { Simulation } from '@berth/engine';
import { sortBy } from 'es-toolkit';
import type { Context, SolverContext } from '../context';
import { moveTo } from '../edits';
import type { Instruction } from '../plan';
import type { Scope } from './scope';
import { MoveSearch } from './search';
import { findTarget } from './target';

export interface Found {
  plan: Instruction[] | undefined;
  /** There is no smaller plan, or none at all where `plan` is missing. */
  proven: boolean;
}

/** The solver proposes a plan and a least length. Only where the two differ does the search have to decide. */
export function fewestMoves(simulation: Simulation, scope: Scope, context: SolverContext): Found {
  const { closest, isStuck, isBound } = findTarget(simulation, scope, context);
  if ((closest === 'infeasible' || isStuck) && isBound) return { plan: undefined, proven: true };

  let proposed: Instruction[] | undefined;
  if (typeof closest !== 'string') {
    const { moves, end, settles } = steer(simulation, closest.nodeOf, context, (state, rests) =>
      scope.isRescued(state, rests),
    );
    if (scope.isRescued(end, settles)) proposed = moves;
    if (proposed && isBound && proposed.length <= closest.cost) return { plan: proposed, proven: true };
  }
  const shorter = new MoveSearch(simulation, scope, context).shortest((proposed?.length ?? Infinity) - 1);
  if (typeof shorter !== 'string') return { plan: shorter, proven: true };
  return { plan: proposed, proven: shorter === 'none' };
}

/** Moves each resource to its target once, as soon as the manager accepts that, until `isDone` or stuck. */
export function steer(
  start: Simulation,
  targets: ReadonlyMap<string, string>,
  { now, budget }: Context,
  isDone: (state: Simulation, settles: boolean) => boolean,
): { moves: Instruction[]; end: Simulation; settles: boolean } {
  const result = { moves: [] as Instruction[], end: start, settles: true };
  // Those in trouble come last, since they often follow by themselves.
  const troubled = new Set(start.standing().troubles.map(({ resource }) => resource));
  const left = sortBy(
    [...targets].map(([id, node]) => ({ id, node })),
    [({ id }) => troubled.has(id)],
  );
  while (!isDone(result.end, result.settles) && !budget.isSpent) {
    const placement = result.end.placement();
    const index = left.findIndex(
      ({ id, node }) => !placement[id]?.nodes.includes(node) && accepts(result.end, id, node),
    );
    if (index < 0) break;
    const { id, node } = left.splice(index, 1)[0]!;
    const move = moveTo(id, node);
    const { next, outcome } = result.end.step(move.changes, { now });
    result.moves.push(move);
    result.end = next;
    result.settles = outcome.settles;
  }
  return result;
}

export function accepts(simulation: Simulation, resource: string, node: string): boolean {
  return simulation.motion(resource).some((option) => option.node === node && option.blockers.length === 0);
}
