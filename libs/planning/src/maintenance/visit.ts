import type { Simulation, Transition } from '@berth/engine';
import { judgeTogether, Refusal, unmanagedByNode } from '@berth/model';
import { uniqBy } from 'es-toolkit';
import type { SolverContext } from '../context';
import { nodeNamed, setStates } from '../nodes';
import type { Instruction } from '../plan';
import { loadsOfLiveNodes, roleChangesIn } from '../resilience/scenario';
import { troublesOf } from '../troubles';
import { concernsOf } from './concerns';
import { enterMaintenance, leaveMaintenance, planDrain } from './drain';
import { bringGuestsBack, planGuests, takeGuestsAway } from './outside-ha';
import { proceduresFor } from './procedures';
import { absentees, explainAbsences } from './return';
import type { Task, Visit } from './schema';
import { StepLog, taskOf } from './tasks';
import { undoPreparations } from './undo';

export interface PlannedVisit {
  visit: Visit;
  enter: Instruction[];
  leave: Instruction[];
  end: Simulation;
}

/**
 * Takes one node of a settled cluster into maintenance, with whatever help it needs, and out again.
 * `unaided` is the first step with no help, where the caller has tried that already.
 */
export function planVisit(
  start: Simulation,
  { node, warningLevel }: { node: string; warningLevel?: number },
  context: SolverContext,
  unaided: Transition = start.step(enterMaintenance(node).changes, { now: context.now }),
): PlannedVisit {
  const [ignored] = unaided.outcome.refusedEdits;
  if (ignored) throw new Refusal(ignored.code, ignored.message);
  const procedures = proceduresFor(start);
  const drain = planDrain(start, node, unaided, context);
  const way = new StepLog(start, context);
  way.take(drain.plan, drain.plan[0] === drain.enter ? unaided : undefined);
  const guestPlans = planGuests(way.state, node, warningLevel, context);
  way.take(takeGuestsAway(guestPlans));
  const during = way.state;
  const down = during.step(setStates([node], 'offline'), { now: context.now }).outcome;

  const back = new StepLog(during, context);
  back.take([leaveMaintenance(node, procedures.mode)]);
  const undo = undoPreparations(start, drain.plan, back.state, context);
  back.take(undo.plan);
  if (guestPlans.length > 0) back.take(bringGuestsBack(back.state, guestPlans, node));
  const end = back.state;

  const isBegun = nodeNamed(start.cluster, node).state === 'maintenance';
  const toDo = isBegun ? way.steps.filter(({ changes }) => changes !== drain.enter.changes) : way.steps;
  const entering = toDo.map((step) => taskOf(step, context));
  const leaving = back.steps.map((step) => taskOf(step, context));
  const enter = isBegun
    ? taskOf(new StepLog(end, context).take([drain.enter]).steps[0]!, context)
    : entering[toDo.findIndex(({ changes }) => changes === drain.enter.changes)]!;
  const known = new Set(start.standing().troubles.map(({ resource, kind }) => `${kind} ${resource}`));
  const { troubles, hazards } = during.standing();
  const failed = troubles.filter(
    ({ kind, resource }) => kind === 'error' && !known.has(`${kind} ${resource}`),
  );
  const left = uniqBy([...drain.stopped, ...troublesOf(during)], ({ resource }) => resource);
  const loads = loadsOfLiveNodes(during, warningLevel);
  const facts = {
    node,
    commands: { enter: enter.commands.join('\n'), leave: leaving[0]!.commands.join('\n') },
    leaving: unaided.outcome.moves,
    roleChanges: roleChangesIn(unaided.outcome),
    staying: troublesOf(unaided.next),
    ...(drain.rescue && { rescue: drain.rescue }),
    left: left.map(({ resource }) => resource),
    guests: unmanagedByNode(start).get(node)!,
    guestPlans,
    loads,
    ...judgeTogether(loads),
    quorateWhileDown: down.quorate,
    returning: back.steps[0]!.outcome.moves,
    notReturning: explainAbsences(end, absentees(start, end, node), node, context),
    settles: [...way.steps, ...back.steps].every(({ outcome }) => outcome.settles),
    assumptions: unaided.outcome.assumptions,
    unsupported: unaided.outcome.unsupported,
  };
  const chores = (list: Omit<Task, 'events'>[]): Task[] => list.map((chore) => ({ ...chore, events: [] }));
  const visit: Visit = {
    ...facts,
    concerns: concernsOf(facts, { hazards: [...hazards, ...down.hazards], failed, left, kept: undo.kept }),
    tasks: [
      ...chores(procedures.gates(start.cluster)),
      ...entering,
      ...chores(procedures.update(start.cluster, node)),
      ...leaving,
    ],
  };
  return { visit, enter: way.steps, leave: back.steps, end };
}
