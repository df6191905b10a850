import type { Simulation } from '@berth/engine';
import { listOf, type LocationRule } from '@berth/model';
import type { Context } from '../context';
import { claimName, putRule, ruleIdsOf, rulesOf } from '../edits';
import { gentlestMove } from '../guests/moves';
import { replay, type Instruction } from '../plan';
import { absentees, afterRoundTrip } from './visit';

/** Manual moves back to a node, for those that the manager lets go there and leaves there. */
export function bringBack(
  start: Simulation,
  resources: string[],
  node: string,
  context: Context,
): Instruction[] {
  const plan: Instruction[] = [];
  let state = start;
  const isHome = (simulation: Simulation, id: string): boolean =>
    simulation.placement()[id]!.nodes.includes(node);
  for (const resource of resources) {
    if (context.budget.isSpent) break;
    if (isHome(state, resource)) continue;
    const move = gentlestMove(state, resource, node);
    const moved = replay(state, [move], context);
    if (!moved?.settles || !isHome(moved.end, resource)) continue;
    plan.push(move);
    state = moved.end;
  }
  return plan;
}

/**
 * Partners that are kept together hold each other on the node they fled to. A location rule that prefers
 * their own node outranks that. Gives one only if it moves nothing now, and more returns with it.
 */
export function homecoming(
  start: Simulation,
  resources: string[],
  node: string,
  context: Context,
): Instruction[] {
  const { cluster } = start;
  if (cluster.manager !== 'proxmox') return [];
  const placed = new Set(
    rulesOf(cluster).flatMap((rule) => (rule.type === 'location' && rule.enabled ? rule.resources : [])),
  );
  const { together, apart } = start.requirements();
  const paired = new Set(
    together.flatMap((bond) => (bond.resources.some((id) => placed.has(id)) ? [] : bond.resources)),
  );
  const separated = new Set(apart.flatMap((bond) => bond.resources));
  const members = resources.filter((id) => paired.has(id) && !separated.has(id));
  if (members.length === 0) return [];

  const id = claimName(`home-${node}`, ruleIdsOf(cluster));
  const rule: LocationRule = {
    type: 'location',
    id,
    enabled: true,
    resources: members,
    nodes: { [node]: 0 },
    strict: false,
  };
  const plan = [
    putRule(rule, `Add ${id}, a non-strict location rule that prefers ${node} for ${listOf(members)}.`),
  ];
  const edited = replay(start, plan, context);
  if (!edited?.settles || edited.moves.length > 0) return [];
  const stillAway = absentees(edited.end, afterRoundTrip(edited.end, node, context), node);
  return stillAway.length < resources.length ? plan : [];
}
