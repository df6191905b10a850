import type { Simulation } from '@berth/engine';
import { partition } from 'es-toolkit';
import type { Context, SolverContext } from '../context';
import { moveTo } from '../edits';
import { replay, type Instruction } from '../plan';
import type { Scope } from './scope';
import { MoveSearch } from './search';
import { findTarget } from './target';

export interface Found {
  plan: Instruction[] | undefined;
  /** There is no smaller plan, or none at all where `plan` is missing. */
  proven: boolean;
}

/**
 * The solver proposes a plan and a least length. Only where the two differ does the search have to decide.
 * `isFutile` is asked before a search that has no plan to bound it.
 */
export function fewestMoves(
  simulation: Simulation,
  scope: Scope,
  context: SolverContext,
  isFutile = (): boolean => false,
): Found {
  const { closest, isHopeless, isLeast } = findTarget(simulation, scope, context);
  if (isHopeless) return { plan: undefined, proven: true };

  let proposed: Instruction[] | undefined;
  if (typeof closest !== 'string') {
    const { moves, end, settles } = steer(simulation, closest.nodeOf, context, (state, rests) =>
      scope.isRescued(state, rests),
    );
    if (scope.isRescued(end, settles)) proposed = moves;
    if (proposed && isLeast && proposed.length <= closest.cost) return { plan: proposed, proven: true };
  }
  if (!proposed && isFutile()) return { plan: undefined, proven: true };
  const shorter = new MoveSearch(simulation, scope, context).shortest((proposed?.length ?? Infinity) - 1);
  if (typeof shorter !== 'string') return { plan: shorter, proven: true };
  return { plan: proposed, proven: shorter === 'none' };
}

/** Moves each resource to its target once, as soon as the manager accepts that, until `isDone` or stuck. */
export function steer(
  start: Simulation,
  targets: ReadonlyMap<string, string>,
  context: Context,
  isDone: (state: Simulation, settles: boolean) => boolean,
): { moves: Instruction[]; end: Simulation; settles: boolean } {
  // Those in trouble come last, since they often follow by themselves.
  const troubled = new Set(start.standing().troubles.map(({ resource }) => resource));
  const left = new Map(partition([...targets], ([id]) => !troubled.has(id)).flat());
  const result = { moves: [] as Instruction[], end: start, settles: true };

  const moveNext = (): boolean => {
    const placement = result.end.placement();
    for (const [id, node] of left) {
      if (context.budget.isSpent) return false;
      if (placement[id]?.nodes.includes(node)) continue;
      const move = moveTo(id, node);
      const moved = replay(result.end, [move], context);
      if (!moved) continue;
      left.delete(id);
      result.moves.push(move);
      result.end = moved.end;
      result.settles = moved.settles;
      return true;
    }
    return false;
  };
  while (!isDone(result.end, result.settles)) if (!moveNext()) break;
  return result;
}
