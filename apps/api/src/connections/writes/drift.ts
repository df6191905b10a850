import { Refusal, type StepResult } from '@berth/model';
import { isEqual } from 'es-toolkit';

/** Load and other guests change all the time, and count as drift only where they change the result. */
export function refuseOtherMoves(previewed: readonly StepResult[], live: readonly StepResult[]): void {
  const routes = (steps: readonly StepResult[]): unknown =>
    steps.map(({ moves }) => moves.map(({ resource, to }) => [resource, to]));
  if (!isEqual(routes(previewed), routes(live)))
    throw drift('the load has changed, and with it the moves', { steps: live });
}

export function drift(cause: string, details: Record<string, unknown>): Refusal {
  return new Refusal(
    'drift',
    `Nothing was sent: since the preview, ${cause}. Check the new preview.`,
    details,
    'conflict',
  );
}
