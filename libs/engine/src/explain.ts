import type { Explained, ExplainRequest, Explanation } from '@berth/model';
import type { Simulation } from './simulation';

/** For each resource, the decision that last moved it in the steps, or else the one that keeps it in place. */
export function explainDraft(
  start: Simulation,
  request: ExplainRequest,
  present: Date,
): Omit<Explained, 'revision'> {
  const { steps = [], resources } = request;
  const now = request.now ? new Date(request.now) : present;
  const lastMoves = new Map<string, Explanation>();
  let end = start;
  for (const { changes } of steps) {
    const { outcome, next, explanations } = end.step(changes, { now, explain: resources });
    const moved = new Set(outcome.moves.map(({ resource }) => resource));
    for (const item of explanations) if (moved.has(item.resource)) lastMoves.set(item.resource, item);
    end = next;
  }
  const unmoved = resources.filter((id) => !lastMoves.has(id));
  const decisions = [...lastMoves.values(), ...(unmoved.length > 0 ? end.explain(unmoved) : [])];
  return {
    explanations: Object.fromEntries(decisions.map((item) => [item.resource, item])),
    ...(request.motion && { motion: Object.fromEntries(resources.map((id) => [id, end.motion(id)])) }),
  };
}
