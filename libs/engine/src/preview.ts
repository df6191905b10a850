import { diffClusters, type Placement, type PreviewRequest, type StepResult } from '@berth/model';
import { isEqual, pickBy } from 'es-toolkit';
import type { Simulation, Transition } from './simulation';

export interface Preview {
  steps: StepResult[];
  /** The state that the last step settled in. */
  end: Simulation;
}

/** Runs each step from the state that the one before settled in. `request.now` outranks `present`. */
export function preview(start: Simulation, request: PreviewRequest, present: Date): Preview {
  const options = { now: request.now ? new Date(request.now) : present, explain: request.explain };
  const steps: StepResult[] = [];
  let end = start;
  for (const { changes } of request.steps) {
    const transition = end.step(changes, options);
    steps.push(describe(end, transition, request));
    end = transition.next;
  }
  return { steps, end };
}

function describe(before: Simulation, transition: Transition, request: PreviewRequest): StepResult {
  const { outcome, next, explanations } = transition;
  const { include = [], explain, motion } = request;
  return {
    ...outcome,
    ...(include.includes('placement') && { placement: next.placement() }),
    ...(include.includes('changed') && { changed: changedPlaces(before.placement(), next.placement()) }),
    ...(include.includes('scores') && { scores: transition.scores?.() ?? next.scores() }),
    ...(include.includes('loads') && { loads: next.loads() }),
    ...(include.includes('ruleStates') && {
      ruleStates: next.ruleStates().filter(({ state }) => state !== 'holding'),
    }),
    ...(include.includes('diff') && { diff: diffClusters(before.cluster, next.cluster) }),
    ...(explain && { explanations: Object.fromEntries(explanations.map((item) => [item.resource, item])) }),
    ...(motion && { motion: Object.fromEntries(motion.map((id) => [id, next.motion(id)])) }),
  };
}

function changedPlaces(before: Placement, after: Placement): Placement {
  return pickBy(after, (place, id) => !isEqual(place, before[id])) as Placement;
}
