import type { Simulation, Transition } from '@berth/engine';
import { listOf, type Trouble } from '@berth/model';
import type { SolverContext } from '../context';
import { setStates } from '../nodes';
import { replay, type Instruction } from '../plan';
import { aroundHardware, tryBefore } from '../rescue/prevention';
import { bestPlanOf, rescueAfter } from '../rescue/rescue';
import type { Rescue } from '../rescue/schema';
import { troublesOf } from '../troubles';

export function enterMaintenance(node: string): Instruction {
  return { text: `Put ${node} into maintenance.`, changes: setStates([node], 'maintenance') };
}

export function leaveMaintenance(node: string): Instruction {
  return { text: `End the maintenance of ${node}.`, changes: setStates([node], 'online') };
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
  const enter = enterMaintenance(node);
  const options = { now: context.now };
  const known = new Set(start.standing().troubles.map(({ resource }) => resource));
  const causedIn = (troubles: Trouble[]): Trouble[] =>
    troubles.filter(
      (one) => !known.has(one.resource) || (one.kind === 'on-maintenance-node' && one.node === node),
    );
  if (causedIn(unaided.outcome.troubles).length === 0) return { plan: [enter], enter, stopped: [] };

  const early = aroundHardware(start, enter.changes, unaided.outcome, context);
  const before = [...(early?.plan ?? [])];
  let ready = early?.end ?? start;
  let drained = early ? ready.step(enter.changes, options) : unaided;

  // A guest whose move or start would fail is stopped before the manager tries.
  const { troubles, retrying = [] } = drained.outcome;
  const failing = stoppable(start, causedIn(troubles)).filter(
    ({ resource, kind }) => kind === 'error' || retrying.includes(resource),
  );
  if (failing.length > 0) {
    before.push(stop(failing));
    ready = ready.step(stop(failing).changes, options).next;
    drained = ready.step(enter.changes, options);
  }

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
