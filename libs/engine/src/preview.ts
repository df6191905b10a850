import { diffClusters, type Place, type Placement, type PreviewRequest, type StepResult } from '@berth/model';
import type { Simulation, Transition } from './simulation';

export interface Preview {
  steps: StepResult[];
  /** The state that the last step settled in. */
  end: Simulation;
}

/** Runs each step from the state that the one before settled in. `request.now` outranks `present`. */
export function preview(start: Simulation, request: PreviewRequest, present: Date): Preview {
  const options = {
    now: request.now ? new Date(request.now) : present,
    explain: request.explain,
    agents: request.agents,
  };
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

/** The places in `after` that are new or differ. */
export function changedPlaces(before: Placement, after: Placement): Placement {
  const changed: Placement = {};
  for (const id in after) if (!isSamePlace(after[id]!, before[id])) changed[id] = after[id]!;
  return changed;
}

// A general deep comparison would take longer than the step.
function isSamePlace(a: Place, b: Place | undefined): boolean {
  return a.state === b?.state && areSameNodes(a.nodes, b.nodes) && areSameNodes(a.promoted, b.promoted);
}

function areSameNodes(a: string[] | undefined, b: string[] | undefined): boolean {
  return a === b || (a?.length === b?.length && a!.every((node, i) => node === b![i]));
}
