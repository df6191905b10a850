import type { Explained, ExplainRequest, Explanation, Move } from '@berth/model';
import { difference } from 'es-toolkit';
import type { Simulation } from './simulation';

/**
 * For each resource, the decision that moved it in the last step, or else the one that keeps it in place.
 * An earlier step's decision would tell of nodes as they no longer are.
 */
export function explainDraft(
  start: Simulation,
  request: ExplainRequest,
  present: Date,
): Omit<Explained, 'revision'> {
  const { steps = [], resources } = request;
  const now = request.now ? new Date(request.now) : present;
  const lastMoves = new Map<string, { move: Move; step: number }>();
  let decided: Explanation[] = [];
  let end = start;
  steps.forEach(({ changes }, index) => {
    const step = index + 1;
    const { outcome, next, explanations } = end.step(changes, {
      now,
      explain: step === steps.length ? resources : [],
    });
    for (const move of outcome.moves) lastMoves.set(move.resource, { move, step });
    decided = explanations.filter(({ resource }) => lastMoves.get(resource)?.step === step);
    end = next;
  });

  const unmoved = difference(
    resources,
    decided.map(({ resource }) => resource),
  );
  const standing = (unmoved.length > 0 ? end.explain(unmoved) : []).map((item) => {
    const last = lastMoves.get(item.resource);
    if (!last) return item;
    return {
      ...item,
      summary: `Step ${last.step} moved it from ${last.move.from} to ${last.move.to}. ${item.summary}`,
    };
  });
  return {
    explanations: Object.fromEntries([...decided, ...standing].map((item) => [item.resource, item])),
    ...(request.motion && { motion: Object.fromEntries(resources.map((id) => [id, end.motion(id)])) }),
  };
}
