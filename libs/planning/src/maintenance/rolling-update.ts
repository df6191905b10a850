import type { Simulation } from '@berth/engine';
import { minBy, sortBy, without } from 'es-toolkit';
import { Budget } from '../budget';
import { settle, type Context, type SolverContext } from '../context';
import { nodesIn } from '../nodes';
import { toPlan, type Instruction } from '../plan';
import { troublesOf } from '../troubles';
import { writeRunbook } from './runbook';
import type { RollingUpdate, Visit } from './schema';
import { enterMaintenance, planVisit } from './visit';

/** Every node that is up, one at a time, each from the state that the one before left. */
export function planRollingUpdate(
  simulation: Simulation,
  { warningLevel }: { warningLevel?: number },
  context: SolverContext,
): RollingUpdate {
  let state = settle(simulation, context);
  let waiting = nodesIn(state.cluster, 'online', 'maintenance');
  const total = waiting.length;
  const visits: Visit[] = [];
  const plan: Instruction[] = [];

  while (waiting.length > 0 && !context.budget.isSpent) {
    context.budget.report({ stage: 'Planning each node', done: visits.length, total });
    const node = chooseNext(state, waiting, context);
    const budget = new Budget(context.budget.secondsLeft / Math.min(waiting.length, 4));
    const { visit, enter, leave, end } = planVisit(state, node, warningLevel, { ...context, budget });
    visits.push(visit);
    plan.push(...enter, ...leave);
    waiting = without(waiting, node);
    state = end;
  }
  const order = { visits, offline: nodesIn(state.cluster, 'offline'), unplanned: waiting };
  return { ...toPlan(plan), ...order, runbook: writeRunbook(simulation.cluster, order) };
}

/**
 * A node that is in maintenance already, so that no two are at once. Else the emptiest that drains by
 * itself, since what it sets moving may clear the way for the others.
 */
function chooseNext(state: Simulation, waiting: string[], { now }: Context): string {
  const begun = nodesIn(state.cluster, 'maintenance').find((node) => waiting.includes(node));
  if (begun) return begun;
  const known = troublesOf(state).length;
  const tried: { node: string; troubles: number }[] = [];
  for (const { node } of sortBy(state.loads(), ['running'])) {
    if (!waiting.includes(node)) continue;
    const troubles = troublesOf(state.step(enterMaintenance(node).changes, { now }).next).length;
    if (troubles <= known) return node;
    tried.push({ node, troubles });
  }
  return minBy(tried, ({ troubles }) => troubles)!.node;
}
