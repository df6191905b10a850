import type { Simulation } from '@berth/engine';
import { judgeTogether, unmanagedByNode } from '@berth/model';
import { uniq } from 'es-toolkit';
import type { Context, SolverContext } from '../context';
import { setStates } from '../nodes';
import { replay, type Instruction } from '../plan';
import { bestPlanOf, rescueAfter } from '../rescue/rescue';
import { loadsOfLiveNodes, roleChangesIn } from '../resilience/scenario';
import { troublesOf } from '../troubles';
import { maintenanceCommands } from './commands';
import type { Absentee, Visit } from './schema';

export interface PlannedVisit {
  visit: Visit;
  enter: Instruction[];
  leave: Instruction[];
  end: Simulation;
}

export function enterMaintenance(node: string): Instruction {
  return { text: `Put ${node} into maintenance.`, changes: setStates([node], 'maintenance') };
}

export function leaveMaintenance(node: string): Instruction {
  return { text: `End the maintenance of ${node}.`, changes: setStates([node], 'online') };
}

/** Takes one node of a settled cluster into maintenance, through a rescue if it needs one, and out again. */
export function planVisit(
  start: Simulation,
  node: string,
  warningLevel: number | undefined,
  context: SolverContext,
): PlannedVisit {
  const options = { now: context.now };
  const [enter, leave] = [enterMaintenance(node), leaveMaintenance(node)];
  const entered = start.step(enter.changes, options);
  const staying = troublesOf(entered.next);
  const rescue = staying.length > 0 ? rescueAfter(entered, context) : undefined;
  const rescuePlan = rescue ? bestPlanOf(rescue) : [];
  const during = replay(entered.next, rescuePlan, context)!.end;
  const ended = during.step(leave.changes, options);
  const loads = loadsOfLiveNodes(during, warningLevel);

  const visit: Visit = {
    node,
    commands: maintenanceCommands(start.cluster, node),
    leaving: entered.outcome.moves,
    roleChanges: roleChangesIn(entered.outcome),
    staying,
    ...(rescue && { rescue }),
    left: troublesOf(during).map(({ resource }) => resource),
    guests: unmanagedByNode(start).get(node)!,
    loads,
    ...judgeTogether(loads),
    quorateWhileDown: during.step(setStates([node], 'offline'), options).outcome.quorate,
    returning: ended.outcome.moves,
    notReturning: explainAbsences(ended.next, absentees(start, ended.next, node), node, context),
    settles: entered.outcome.settles && ended.outcome.settles,
    unsupported: entered.outcome.unsupported,
  };
  return { visit, enter: [enter, ...rescuePlan], leave: [leave], end: ended.next };
}

/** What ran on a node before, or had already left it for maintenance, and now runs elsewhere. */
export function absentees(before: Simulation, after: Simulation, node: string): string[] {
  const { cluster } = before;
  const evacuated =
    cluster.manager === 'proxmox'
      ? cluster.resources.filter(({ status }) => status?.maintenanceNode === node)
      : [];
  const earlier = before.placement();
  const present = cluster.resources.filter(({ id }) => earlier[id]?.nodes.includes(node));
  const places = after.placement();
  return uniq([...present, ...evacuated].map(({ id }) => id)).filter(
    (id) => places[id]?.state === 'running' && !places[id].nodes.includes(node),
  );
}

/** The cluster after a node's maintenance, with no help from an administrator. */
export function afterRoundTrip(start: Simulation, node: string, { now }: Context): Simulation {
  const during = start.step(enterMaintenance(node).changes, { now }).next;
  return during.step(leaveMaintenance(node).changes, { now }).next;
}

/** One step explains them all, where Pacemaker would need a run for each. */
function explainAbsences(after: Simulation, resources: string[], home: string, { now }: Context): Absentee[] {
  if (resources.length === 0) return [];
  return after.step([], { now, explain: resources }).explanations.map(({ resource, summary, verdicts }) => {
    const [refusal] = verdicts.find(({ node }) => node === home)?.refusals ?? [];
    return { resource, node: after.placement()[resource]!.nodes[0]!, why: refusal?.message ?? summary };
  });
}
