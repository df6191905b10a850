import { changedPlaces, type Simulation, type Transition } from '@berth/engine';
import { minBy, sortBy, without } from 'es-toolkit';
import { Budget } from '../budget';
import { settle, type Context, type SolverContext } from '../context';
import { nodesIn, nodesUp } from '../nodes';
import { toPlan, type Instruction } from '../plan';
import { compareResilience } from '../resilience/impact';
import { sweep } from '../resilience/sweep';
import { enterMaintenance } from './drain';
import { writeRunbook, type RunbookSource } from './runbook';
import type { RollingUpdate, Visit } from './schema';
import { planVisit } from './visit';

/** Every node that is up, one at a time, each from the state that the one before left. */
export function planRollingUpdate(
  simulation: Simulation,
  { warningLevel, source }: { warningLevel?: number; source?: RunbookSource },
  context: SolverContext,
): RollingUpdate {
  const start = settle(simulation, context);
  let state = start;
  let waiting = nodesUp(state.cluster);
  const total = waiting.length;
  const visits: Visit[] = [];
  const plan: Instruction[] = [];

  while (waiting.length > 0 && !context.budget.isSpent) {
    context.budget.report({ stage: 'Planning each node', done: visits.length, total });
    const { node, unaided } = chooseNext(state, waiting, context);
    const budget = new Budget(context.budget.secondsLeft / Math.min(waiting.length, 4));
    const { visit, enter, leave, end } = planVisit(
      state,
      { node, warningLevel },
      { ...context, budget },
      unaided,
    );
    visits.push(visit);
    plan.push(...[...enter, ...leave].map(({ text, changes }) => ({ text, changes })));
    waiting = without(waiting, node);
    state = end;
  }
  const afterwards = waiting.length === 0 ? lostResilience(start, state, context) : undefined;
  const update = {
    visits,
    offline: nodesIn(state.cluster, 'offline'),
    unplanned: waiting,
    ...(afterwards && { afterwards }),
  };
  return { ...toPlan(plan), ...update, runbook: writeRunbook(start, update, source, context) };
}

function lostResilience(start: Simulation, end: Simulation, context: Context): string | undefined {
  if (Object.keys(changedPlaces(start.placement(), end.placement())).length === 0) return undefined;
  const ending = sweep(end, {}, context);
  if (ending.verdict.grade === 'survives') return undefined;
  const { effect, message } = compareResilience(sweep(start, {}, context), ending);
  if (effect === 'unknown')
    return 'The time limit came before Berth could tell how resilient the cluster ends.';
  return effect === 'worse' ? `The cluster does not end as it began. ${message}` : undefined;
}

/**
 * A node that is in maintenance already, so that no two are at once. Else the emptiest that drains by
 * itself, since what it sets moving may clear the way for the others.
 */
function chooseNext(
  state: Simulation,
  waiting: string[],
  { now }: Context,
): { node: string; unaided?: Transition } {
  const begun = nodesIn(state.cluster, 'maintenance').find((node) => waiting.includes(node));
  if (begun) return { node: begun };
  const known = state.standing().troubles.length;
  const tried: { node: string; troubles: number }[] = [];
  for (const { node } of sortBy(state.loads(), ['running'])) {
    if (!waiting.includes(node)) continue;
    const unaided = state.step(enterMaintenance(node).changes, { now });
    const troubles = unaided.outcome.troubles.length;
    if (troubles <= known) return { node, unaided };
    tried.push({ node, troubles });
  }
  return minBy(tried, ({ troubles }) => troubles)!;
}
