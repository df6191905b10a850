import type { Simulation, Transition } from '@berth/engine';
import { countOf, listOf, type Change, type Move } from '@berth/model';
import { settle, withShare, type SolverContext } from '../context';
import { solvePlacement } from '../feasibility/placement';
import { findContradiction, type Contradiction } from '../feasibility/contradiction';
import { breaches } from '../feasibility/constraints';
import { describeUnreachable } from '../guests/moves';
import { instructionsOf, replay, toPlan, type Instruction } from '../plan';
import {
  causesOf,
  firstCause,
  isOutOfManagersHands,
  lacksQuorum,
  resourcesIn,
  troublesOf,
} from '../troubles';
import { breakDeadlock } from './deadlock';
import { PreferenceWidening } from './widen-preferences';
import { fewestMoves, withMostRoom, type Found } from './moves';
import { fewestScoreEdits } from './score-edits';
import type { Rescue } from './schema';
import { Scope } from './scope';
import { PlacementSearch } from './placement-search';

interface ScopeResult extends Found {
  contradiction?: Contradiction;
}

/** Settles the cluster, lets the event happen, and finds the way out of whatever trouble it leaves. */
export function rescue(simulation: Simulation, event: readonly Change[], context: SolverContext): Rescue {
  return rescueAfter(settle(simulation, context).step(event, { now: context.now }), context);
}

export function rescueAfter(
  { next: start, outcome }: Pick<Transition, 'next' | 'outcome'>,
  context: SolverContext,
): Rescue {
  const troubles = troublesOf(start);
  const failed = resourcesIn(outcome.troubles, 'error');
  const blank = {
    ...toPlan([]),
    troubles,
    failed,
    moves: [],
    rules: [],
    contradictions: [],
    unsupported: outcome.unsupported,
  };
  if (troubles.length === 0) {
    const unhelped = `No move or edit helps what is in error: ${listOf(failed)}. ${firstCause(outcome.troubles)}`;
    return {
      ...blank,
      outcome: 'not-needed',
      message: failed.length > 0 ? unhelped : 'Nothing is in trouble.',
    };
  }
  if (troubles.every(isOutOfManagersHands))
    return { ...blank, outcome: 'impossible', message: causesOf(troubles) };
  if (lacksQuorum(troubles)) {
    const message = 'The cluster has lost quorum, so the manager does nothing until nodes return.';
    return { ...blank, outcome: 'impossible', message };
  }

  const { plan, moves, end, results } = rescueEach(Scope.around(start, outcome.settles), start, context);
  const left = troublesOf(end).map(({ resource }) => resource);
  if (left.length === 0 && results.every(({ proven }) => proven)) {
    return { ...blank, ...toPlan(plan), moves, ...describeSuccess(plan) };
  }
  const partial = { ...blank, ...(plan.length > 0 && { bestEffort: { ...toPlan(plan), left } }) };
  const contradictions = results.flatMap(({ contradiction }) => contradiction ?? []);
  const [first] = contradictions;
  if (first)
    return { ...partial, outcome: 'impossible', message: first.message, rules: first.rules, contradictions };
  return { ...partial, outcome: 'unknown', message: describeDoubt(left, results) };
}

/** The steps to take in any case: the proven ones, or else the best that were found. */
export function bestPlanOf(found: Rescue): Instruction[] {
  return instructionsOf(found.bestEffort ?? found);
}

function rescueEach(
  scopes: Scope[],
  start: Simulation,
  context: SolverContext,
): { plan: Instruction[]; moves: Move[]; end: Simulation; results: ScopeResult[] } {
  const all = { plan: [] as Instruction[], moves: [] as Move[], end: start, results: [] as ScopeResult[] };
  for (const [index, scope] of scopes.entries()) {
    if (scope.troubled(all.end).length === 0) continue;
    // A hard scope may take more than its turn, but not the time that all the others need.
    const result = rescueScope(all.end, scope, withShare(context, index < scopes.length - 1 ? 1 / 2 : 1));
    all.results.push(result);
    const plan = result.plan && withMostRoom(all.end, result.plan, scope, context);
    const done = plan && replay(all.end, plan, context);
    if (!done) continue;
    all.plan.push(...plan);
    all.moves.push(...done.moves);
    all.end = done.end;
  }
  return all;
}

function rescueScope(start: Simulation, scope: Scope, context: SolverContext): ScopeResult {
  const edits = editSearch(start, scope, context);
  const byMoves = fewestMoves(start, scope, withShare(context, 2 / 3), edits.isFutile);
  if (byMoves.plan) return byMoves;

  const byEdits = whereRulesClash(start, scope, context) ?? edits.smallest();
  return { ...byEdits, proven: byEdits.proven && (byMoves.proven || !!byEdits.contradiction) };
}

interface EditSearch {
  /** It is proven that neither moves nor edits can help. */
  isFutile: () => boolean;
  smallest: () => ScopeResult;
}

function editSearch(start: Simulation, scope: Scope, context: SolverContext): EditSearch {
  const { cluster } = start;
  switch (cluster.manager) {
    case 'proxmox':
      return { isFutile: () => false, smallest: () => editProxmox(start, scope, context) };
    case 'pacemaker': {
      const search = new PlacementSearch(cluster, scope, withShare(context, 1 / 2));
      return {
        isFutile: () => search.result() === 'infeasible',
        smallest: () => editPacemaker(start, scope, search, context),
      };
    }
  }
}

/** Nothing unless the solver proves that no placement meets the rules. */
function whereRulesClash(start: Simulation, scope: Scope, context: SolverContext): ScopeResult | undefined {
  const constraints = scope.constraints(start);
  if (solvePlacement(constraints, context) !== 'infeasible') return undefined;
  // The manager puts up with a rule that is broken already, so loosening may still end the trouble.
  const [placement, troubled] = [start.placement(), scope.troubled(start)];
  const broken = breaches(constraints, (id) => (troubled.includes(id) ? undefined : placement[id]?.nodes[0]));
  const despite =
    broken.length > 0
      ? new PreferenceWidening(start, scope, withShare(context, 1 / 2)).smallest()
      : undefined;
  if (despite?.plan) return despite;
  const contradiction = findContradiction(constraints, context);
  const obstacles = contradiction.resources
    .slice(0, 2)
    .flatMap((id) => describeUnreachable(start, id, constraints.nodes));
  const message = [contradiction.message, ...obstacles].join(' ');
  return { plan: undefined, proven: true, contradiction: { ...contradiction, message } };
}

function editProxmox(start: Simulation, scope: Scope, context: SolverContext): ScopeResult {
  const loosened = new PreferenceWidening(start, scope, withShare(context, 2 / 3)).smallest();
  const plan = loosened.plan ?? breakDeadlock(start, scope, context);
  return { plan, proven: loosened.proven && !context.budget.isSpent };
}

function editPacemaker(
  start: Simulation,
  scope: Scope,
  search: PlacementSearch,
  context: SolverContext,
): ScopeResult {
  const goal = search.result();
  if (goal === 'infeasible') return { plan: undefined, proven: true, contradiction: search.contradiction() };
  return goal === 'timed-out'
    ? { plan: undefined, proven: false }
    : fewestScoreEdits(start, scope, goal, context);
}

function describeSuccess(plan: Instruction[]): Pick<Rescue, 'outcome' | 'message'> {
  const moves = plan.filter(({ changes }) => changes.every(({ op }) => op === 'move-resource')).length;
  const edits = plan.length - moves;
  if (edits === 0)
    return { outcome: 'moves', message: `It takes ${countOf(moves, 'move')} by hand, and no fewer.` };
  const needed = countOf(edits, 'edit') + (moves > 0 ? ` and ${countOf(moves, 'move')}` : '');
  return { outcome: 'edits', message: `Moves alone cannot do it. It takes ${needed}.` };
}

function describeDoubt(left: string[], results: ScopeResult[]): string {
  if (left.length === 0)
    return 'Berth found a plan, but the time limit came before it could rule out a smaller one.';
  return results.every(({ proven }) => proven)
    ? 'No moves or edits that Berth tries end the trouble, though it cannot name rules that forbid it.'
    : 'The time limit came before Berth found a plan or proved that there is none.';
}
