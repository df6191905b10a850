import type { Simulation, Transition } from '@berth/engine';
import { listOf, type Trouble } from '@berth/model';
import type { Context, SolverContext } from '../context';
import { setStates } from '../nodes';
import { replay, type Instruction } from '../plan';
import { aroundHardware, tryBefore } from '../rescue/prevention';
import { bestPlanOf, rescueAfter } from '../rescue/rescue';
import type { Rescue } from '../rescue/schema';
import { troublesOf } from '../troubles';
import { proceduresFor } from './procedures';

export function enterMaintenance(node: string, mode = 'maintenance'): Instruction {
  return { text: `Put ${node} into ${mode}.`, changes: setStates([node], 'maintenance') };
}

export function leaveMaintenance(node: string, mode = 'maintenance'): Instruction {
  return { text: `End the ${mode} of ${node}.`, changes: setStates([node], 'online') };
}

export interface Drain {
  /** The steps, with the one that begins the maintenance among them. */
  plan: Instruction[];
  enter: Instruction;
  rescue?: Rescue;
  /** The guests that the plan stops, since no other node takes them. */
  stopped: Trouble[];
}

/**
 * How to get everything off a node. Trouble is prevented where it can be, and else rescued.
 * `unaided` is what the manager does when the maintenance begins with no preparation.
 */
export function planDrain(
  start: Simulation,
  node: string,
  unaided: Transition,
  context: SolverContext,
): Drain {
  const enter = enterMaintenance(node, proceduresFor(start).mode);
  const known = new Set(start.standing().troubles.map(({ resource }) => resource));
  const causedIn = (troubles: Trouble[]): Trouble[] =>
    troubles.filter(
      (one) => !known.has(one.resource) || (one.kind === 'on-maintenance-node' && one.node === node),
    );
  if (causedIn(unaided.outcome.troubles).length === 0) return { plan: [enter], enter, stopped: [] };

  const { before, ready, drained, failing } = avoidFailures(start, enter, unaided, causedIn, context);
  const rescue = troublesOf(drained.next).length > 0 ? rescueAfter(drained, context) : undefined;
  const steps = rescue ? bestPlanOf(rescue) : [];
  const leftIfLate = replay(drained.next, steps, context)!.end.standing().troubles;
  const prevented = steps.length > 0 ? tryBefore(ready, steps, enter.changes, context) : undefined;
  const isPrevented = prevented !== undefined && prevented.left.length <= leftIfLate.length;
  const stuck = stoppable(start, causedIn(isPrevented ? prevented.left : leftIfLate));
  const plan = [
    ...before,
    ...(isPrevented ? [...steps, enter] : [enter, ...steps]),
    ...(stuck.length > 0 ? [stop(stuck)] : []),
  ];
  return { plan, enter, rescue, stopped: [...failing, ...stuck] };
}

interface Prepared {
  before: Instruction[];
  /** The cluster after those steps, and once the maintenance has then begun. */
  ready: Simulation;
  drained: Transition;
  /** The guests that the steps stop, each with what would have gone wrong. */
  failing: Trouble[];
}

/** Steers guests around the moves and starts that would fail, and stops those that this does not get off the node. */
function avoidFailures(
  start: Simulation,
  enter: Instruction,
  unaided: Transition,
  causedIn: (troubles: Trouble[]) => Trouble[],
  context: Context,
): Prepared {
  const options = { now: context.now };
  const failuresIn = ({ outcome: { troubles, retrying = [] } }: Transition): Trouble[] =>
    stoppable(start, causedIn(troubles)).filter(
      ({ resource, kind }) => kind === 'error' || retrying.includes(resource),
    );
  const failing = new Map<string, Trouble>();
  let [ready, drained] = [start, unaided];
  for (;;) {
    const steered = aroundHardware(ready, enter.changes, drained.outcome, context);
    const helped = steered ? steered.end.step(enter.changes, options) : drained;
    const unhelped = new Set(helped.outcome.troubles.map(({ resource }) => resource));
    const further = [...failuresIn(helped), ...failuresIn(drained)].filter(
      ({ resource }) => unhelped.has(resource) && !failing.has(resource),
    );
    if (further.length === 0) {
      const stopped = [...failing.values()];
      const before = [...(stopped.length > 0 ? [stop(stopped)] : []), ...(steered?.plan ?? [])];
      return { before, ready: steered?.end ?? ready, drained: helped, failing: stopped };
    }
    for (const trouble of further) failing.set(trouble.resource, trouble);
    ready = start.step(stop([...failing.values()]).changes, options).next;
    drained = ready.step(enter.changes, options);
  }
}

/** Pacemaker stops by itself what cannot leave a node in standby. */
function stoppable({ guests }: Simulation, troubles: Trouble[]): Trouble[] {
  return guests ? troubles : [];
}

function stop(troubles: Trouble[]): Instruction {
  const ids = troubles.map(({ resource }) => resource);
  return {
    text: `Stop what no other node takes: ${listOf(ids, Infinity)}.`,
    changes: ids.map((resource) => ({ op: 'set-resource-state', resource, state: 'stopped' })),
  };
}
