import { listOf, type Objection, type Reason, type Step, type StepResult } from '@berth/model';
import type { Simulation } from './simulation';

/** Why the previewed steps may not be stored, if they may not. */
export function objectToWrite(
  start: Simulation,
  steps: Step[],
  results: StepResult[],
): Objection | undefined {
  if (steps.some(({ changes }) => changes.some(({ op }) => op === 'fail-resource'))) {
    return { code: 'preview-only', message: 'A failed start can be previewed, but not stored.' };
  }
  let droppedBefore = start.standing().droppedRules;
  for (const step of results) {
    const objection =
      step.refusedEdits[0] ??
      furtherDrops(step, droppedBefore) ??
      refusedMove(step) ??
      failedMove(step) ??
      unrest(step);
    if (objection) return objection;
    droppedBefore = step.droppedRules;
  }
  return undefined;
}

function furtherDrops({ conflicts }: StepResult, droppedBefore: readonly string[]): Objection | undefined {
  const known = new Set(droppedBefore);
  const conflict = conflicts.find(({ rules }) => rules.some((id) => !known.has(id)));
  if (!conflict) return undefined;
  const message = `The manager would drop ${listOf(conflict.rules)}. ${conflict.message} ${conflict.fix}`;
  return { code: 'rule-conflict', message };
}

function refusedMove({ refusedMoves: [refused] }: StepResult): Objection | undefined {
  if (!refused) return undefined;
  const causes = refused.blockers.map(({ message }) => message).join(' ');
  return { code: 'move-refused', message: `${refused.resource} cannot move to ${refused.node}. ${causes}` };
}

/** The manager accepts these, so only Berth stands between the administrator and the failure. */
function failedMove({ moves, failedMoves = [] }: StepResult): Objection | undefined {
  const tried = [...failedMoves, ...moves];
  const byHand = new Set(
    tried.filter(({ reason }) => reason.code === 'manual').map(({ resource }) => resource),
  );
  const isByHand = ({ code, partner = '' }: Reason): boolean =>
    code === 'manual' || (code === 'together' && byHand.has(partner));
  const failed = tried.find(({ reason, obstacles }) => obstacles && isByHand(reason));
  if (!failed?.obstacles) return undefined;
  const failure = failedMoves.includes(failed) ? 'fail to move to' : 'fail to start on';
  const causes = failed.obstacles.map(({ message }) => message).join(' ');
  return { code: 'move-fails', message: `${failed.resource} would ${failure} ${failed.to}. ${causes}` };
}

function unrest({ settles }: StepResult): Objection | undefined {
  if (settles) return undefined;
  return { code: 'does-not-settle', message: 'The manager would keep moving resources for ever.' };
}
