import type { Simulation } from '@berth/engine';
import { partition } from 'es-toolkit';
import type { Context, SolverContext } from '../context';
import { gentlestMove } from '../guests/moves';
import { fullnessWith } from '../guests/room';
import { nodesIn } from '../nodes';
import { replay, type Instruction } from '../plan';
import type { Scope } from './scope';
import { MoveSearch } from './move-search';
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
      const move = gentlestMove(result.end, id, node);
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

const MOST_ROOMIER_NODES_TRIED = 8;

/** The same plan, with each move sent to the node with the most room among those that do as well. */
export function withMostRoom(
  start: Simulation,
  plan: Instruction[],
  scope: Scope,
  context: Context,
): Instruction[] {
  let [best, state] = [plan, start];
  for (const [index, { changes }] of plan.entries()) {
    const [change] = changes;
    if (change?.op === 'move-resource' && !context.budget.isSpent) {
      const fullness = fullnessWith(state, change.resource);
      const roomier = nodesIn(state.cluster, 'online')
        .filter((node) => fullness.get(node)! < fullness.get(change.node)!)
        .sort((a, b) => fullness.get(a)! - fullness.get(b)!)
        .filter((node) => !state.guests?.obstacles(change.resource, node, 'relocate').length)
        .map((node) => gentlestMove(state, change.resource, node));
      const better = roomier.slice(0, MOST_ROOMIER_NODES_TRIED).find((move) => {
        const done = replay(state, [move, ...best.slice(index + 1)], context);
        return done && scope.isRescued(done.end, done.settles);
      });
      if (better) best = best.with(index, better);
    }
    state = state.step(best[index]!.changes, { now: context.now }).next;
  }
  return best;
}
