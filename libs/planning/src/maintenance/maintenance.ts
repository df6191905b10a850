import type { Simulation } from '@berth/engine';
import { Refusal } from '@berth/model';
import { settle, withShare, type SolverContext } from '../context';
import { nodeNamed } from '../nodes';
import { toPlan } from '../plan';
import { preventions } from '../rescue/prevention';
import { enterMaintenance } from './drain';
import { bringBack, homecoming } from './return';
import type { Maintenance } from './schema';
import { planVisit } from './visit';

const MOST_PREVENTIONS = 3;

/** What one node's maintenance does, and the fixes for what stays behind or does not come back. */
export function planMaintenance(
  simulation: Simulation,
  { node, warningLevel }: { node: string; warningLevel?: number },
  context: SolverContext,
): Maintenance {
  if (nodeNamed(simulation.cluster, node).state === 'offline') {
    throw new Refusal('node-offline', `${node} is offline, so there is nothing to move off it.`);
  }
  const start = settle(simulation, context);
  const { visit, enter, leave, end } = planVisit(start, { node, warningLevel }, withShare(context, 1 / 2));
  const away = visit.notReturning.map(({ resource }) => resource);
  const [moves, rule] = [
    bringBack(end, away, node, withShare(context, 1 / 2)),
    homecoming(start, new Map([[node, away]]), context),
  ];
  const beforehand =
    visit.staying.length > 0 ? preventions(start, enterMaintenance(node).changes, context) : [];
  return {
    ...visit,
    enter: toPlan(enter),
    leave: toPlan(leave),
    ...(moves.length > 0 && { bringBack: toPlan(moves) }),
    preventions: beforehand.slice(0, MOST_PREVENTIONS).map(({ plan }) => toPlan(plan)),
    ...(rule.length > 0 && { homecoming: toPlan(rule) }),
  };
}
