import type { PlacementUnit, Simulation } from '@berth/engine';
import { INFINITY, type Placement } from '@berth/model';
import { difference } from 'es-toolkit';
import { withShare, type SolverContext } from '../context';
import { claimName, disable, putRule, ruleIdsOf, ruleNamed } from '../edits';
import { nodesIn } from '../nodes';
import { replay, type Instruction } from '../plan';
import { combinations } from '../sets';
import { fewestMoves, type Found } from './moves';
import { rulesOn } from './dependencies';
import type { Scope } from './scope';

/**
 * Where Pacemaker's scores alone keep a scope from `goal`, and no move outweighs them: the fewest edits to
 * those scores. What rules demand still holds.
 */
export function fewestScoreEdits(
  start: Simulation,
  scope: Scope,
  goal: Placement,
  context: SolverContext,
): Found {
  const units = scope.dependencies.unitsWith(scope.members);
  const taken = ruleIdsOf(start.cluster);
  const edits = [
    ...rulesOn(units, 'wishes').map((id) => disable(ruleNamed(start.cluster, id)!)),
    ...units.flatMap((unit) => scoreRules(start, unit, goal, taken)),
  ];
  let proven = true;
  for (let size = 1; size <= edits.length; size++) {
    let isSizeRuledOut = true;
    // Edits that need no moves are both the quicker to find and the better.
    for (const withMoves of [false, true]) {
      for (const some of combinations(edits, size)) {
        if (context.budget.isSpent) return { plan: undefined, proven: false };
        const edited = replay(start, some, context);
        if (edited && scope.isRescued(edited.end, edited.settles)) return { plan: some, proven };
        if (!edited || !withMoves) continue;
        const moves = fewestMoves(edited.end, scope, withShare(context, 1 / 8));
        if (moves.plan) return { plan: [...some, ...moves.plan], proven };
        isSizeRuledOut &&= moves.proven;
      }
    }
    proven &&= isSizeRuledOut;
  }
  return { plan: undefined, proven };
}

/** New rules that take a unit off the nodes it must leave, and a clone, which no move does, onto others. */
function scoreRules(
  start: Simulation,
  unit: PlacementUnit,
  goal: Placement,
  taken: Set<string>,
): Instruction[] {
  const placement = start.placement();
  const member = unit.resources.find((id) => id in placement)!;
  const [now, then] = [placement[member]!.nodes, goal[member]!.nodes];
  const online = nodesIn(start.cluster, 'online');
  const score = (id: string, node: string, value: number, text: string): Instruction =>
    putRule(
      {
        type: 'scored-location',
        id: claimName(id, taken),
        enabled: true,
        resource: unit.id,
        node,
        score: value,
      },
      text,
    );
  const gained = unit.isClone ? difference(then, now) : [];
  const lost = difference(now, then).filter((node) => online.includes(node));
  return [
    ...gained.map((node) =>
      score(`cli-prefer-${unit.id}-on-${node}`, node, INFINITY, `Draw ${unit.id} to ${node}.`),
    ),
    ...lost.map((node) =>
      score(`cli-ban-${unit.id}-on-${node}`, node, -INFINITY, `Ban ${unit.id} from ${node}.`),
    ),
  ];
}
