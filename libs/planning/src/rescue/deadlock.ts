import type { Simulation } from '@berth/engine';
import { uniq } from 'es-toolkit';
import type { SolverContext } from '../context';
import { disable, putRule, ruleNamed } from '../edits';
import { replay, type Instruction } from '../plan';
import { combinations } from '../sets';
import { brokenRuleIds } from '../troubles';
import { preferringRules, widenFully } from './widen-preferences';
import { steer } from './moves';
import type { Scope } from './scope';
import { findTarget } from './target';

/** An edit, with the one that takes it back once the moves are made. */
interface Remedy {
  edit: Instruction;
  undo?: Instruction;
}

/**
 * Where resources must swap nodes and none is free to swap through, a `separate` rule has to be
 * disabled while they move. Finds the fewest such rules and widened preferences.
 */
export function breakDeadlock(
  start: Simulation,
  scope: Scope,
  context: SolverContext,
): Instruction[] | undefined {
  const remedies = listRemedies(start, scope);
  const all = attempt(start, scope, remedies, context);
  for (let size = 1; size < remedies.length; size++) {
    for (const some of combinations(remedies, size)) {
      if (context.budget.isSpent) return all;
      const plan = attempt(start, scope, some, context);
      if (plan) return plan;
    }
  }
  return all;
}

function listRemedies(start: Simulation, scope: Scope): Remedy[] {
  const bonds = start.requirements().apart.filter(({ resources }) => resources.some((id) => scope.has(id)));
  const lifts = uniq(bonds.flatMap(({ rules }) => rules))
    .map((id) => ruleNamed(start.cluster, id))
    .filter((rule) => rule?.type === 'colocation' && rule.affinity === 'separate')
    .map((rule) => ({ edit: disable(rule!), undo: putRule(rule!, `Enable ${rule!.id} again.`) }));
  return [...preferringRules(start, scope).map((rule) => ({ edit: widenFully(start, rule) })), ...lifts];
}

function attempt(
  start: Simulation,
  scope: Scope,
  remedies: Remedy[],
  context: SolverContext,
): Instruction[] | undefined {
  const undos = remedies.flatMap(({ undo }) => undo ?? []);
  if (undos.length === 0) return undefined;
  const lasting = replay(
    start,
    remedies.flatMap(({ edit, undo }) => (undo ? [] : [edit])),
    context,
  );
  const closest = lasting && findTarget(lasting.end, scope, context).closest;
  const edits = remedies.map(({ edit }) => edit);
  const lifted = replay(start, edits, context);
  if (typeof closest !== 'object' || !lifted) return undefined;

  const brokenBefore = brokenRuleIds(start);
  const holdsAgain = (state: Simulation): boolean => {
    const restored = replay(state, undos, context);
    if (!restored || !scope.isRescued(restored.end, restored.settles)) return false;
    return brokenRuleIds(restored.end).every((id) => brokenBefore.includes(id) || isPreference(start, id));
  };
  const { moves, end } = steer(lifted.end, closest.nodeOf, context, holdsAgain);
  return holdsAgain(end) ? [...edits, ...moves, ...undos] : undefined;
}

function isPreference({ cluster }: Simulation, id: string): boolean {
  const rule = ruleNamed(cluster, id);
  return rule?.type === 'location' && !rule.strict;
}
