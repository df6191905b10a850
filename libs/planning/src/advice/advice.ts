import type { Simulation } from '@berth/engine';
import { sortBy } from 'es-toolkit';
import { withShare, type SolverContext } from '../context';
import { replay, toPlan, type Plan } from '../plan';
import { droppedRules } from './dropped';
import { equalRules } from './equal-rules';
import { guestsOnOneNode, guestsThatCannotStart, uncheckedFacts } from './guests';
import { idleRules } from './idle-rules';
import { maintenanceHazards, oversizedSeparations } from './maintenance';
import type { Check, Observation, SettledCluster } from './observation';
import {
  brokenRules,
  hazards,
  manualMoves,
  presentErrors,
  presentTroubles,
  unsupportedUses,
} from './present';
import { adviceItemSchema, type Advice, type AdviceItem } from './schema';
import { unknownNames } from './unknown-names';
import { endlessMovement } from './endless-moves';
import { unsatisfiableRules } from './unsatisfiable';

const MOST_FIXES = 3;

/** The quick ones first, so that a time limit costs the least. */
const CHECKS: Check[] = [
  hazards,
  uncheckedFacts,
  presentErrors,
  guestsThatCannotStart,
  guestsOnOneNode,
  endlessMovement,
  droppedRules,
  brokenRules,
  unsupportedUses,
  oversizedSeparations,
  manualMoves,
  unknownNames,
  idleRules,
  equalRules,
  presentTroubles,
  unsatisfiableRules,
  maintenanceHazards,
];

const SEVERITIES: Record<AdviceItem['code'], AdviceItem['severity']> = {
  hazard: 'error',
  unsatisfiable: 'error',
  'does-not-settle': 'error',
  'in-trouble': 'error',
  'in-error': 'error',
  'cannot-start': 'error',
  'dropped-rule': 'error',
  'not-checked': 'warning',
  'one-node-only': 'warning',
  'broken-rule': 'warning',
  unsupported: 'warning',
  'blocks-all-maintenance': 'warning',
  'blocks-maintenance': 'warning',
  'manual-move': 'warning',
  'unknown-name': 'warning',
  'no-effect': 'info',
  'equal-rules': 'info',
  'does-not-return': 'info',
};

/** What is wrong with a cluster or could be simpler, with fixes that have been tried on the engine. */
export function advise(start: Simulation, context: SolverContext): Advice {
  const { next: simulation, outcome } = start.step([], { now: context.now });
  const settled = { simulation, outcome };
  const looking = withShare(context, 2 / 3);
  const observations = CHECKS.flatMap((check, done) => {
    context.budget.report({ stage: 'Checking the rules', done, total: CHECKS.length });
    return check(settled, looking);
  });
  const sawAll = !looking.budget.isSpent;

  const worstFirst = sortBy(observations, [({ code }) => adviceItemSchema.shape.code.options.indexOf(code)]);
  const findings = worstFirst.map((observation, done): AdviceItem => {
    context.budget.report({ stage: 'Trying fixes', done, total: observations.length });
    const { code, title, message, rules = [], resources = [], guests = [], cures = [] } = observation;
    const fixes = workingFixes(observation, settled, context);
    return { code, severity: SEVERITIES[code], title, message, rules, resources, guests, cures, fixes };
  });
  return { findings, complete: sawAll && !context.budget.isSpent };
}

/** The proposals that the manager accepts, that cure the finding, and that get nothing else into trouble. */
function workingFixes(
  { proposals, isCured }: Observation,
  settled: SettledCluster,
  context: SolverContext,
): Plan[] {
  if (!proposals || context.budget.isSpent) return [];
  const { simulation, outcome } = settled;
  const troubled = new Set(simulation.standing().troubles.map(({ resource }) => resource));
  const fixes: Plan[] = [];
  for (const plan of proposals(context)) {
    const after = plan.length > 0 ? replay(simulation, plan, context) : undefined;
    const isHarmless =
      after &&
      (after.settles || !outcome.settles) &&
      after.end.standing().troubles.every(({ resource }) => troubled.has(resource));
    if (isHarmless && (isCured?.(after, context) ?? true)) fixes.push(toPlan(plan));
    if (fixes.length === MOST_FIXES || context.budget.isSpent) break;
  }
  return fixes;
}
