import type { Simulation } from '@berth/engine';
import {
  acceptedRisks,
  judgeLoad,
  judgeTogether,
  unmanagedByNode,
  type Action,
  type JudgedLoad,
  type Move,
  type Outcome,
  type Trouble,
} from '@berth/model';
import { partition } from 'es-toolkit';
import { settle, type Context } from '../context';
import { nodesIn, setStates } from '../nodes';
import { lacksQuorum, resourcesIn } from '../troubles';
import type { Failure, Scenario } from './schema';
import { gradeFailure } from './verdict';

export interface SimulatedFailure {
  scenario: Scenario;
  outcome: Outcome;
  after: Simulation;
  guestsDown: string[];
  loads: JudgedLoad[];
}

/** Gives the function that lets some nodes of one settled cluster fail together. */
export function failureSimulator(
  settled: Simulation,
  { now }: Context,
  warningLevel?: number,
): (nodes: string[]) => SimulatedFailure {
  const unmanaged = unmanagedByNode(settled);
  const risks = new Set(acceptedRisks(settled.cluster).map(({ resource }) => resource));
  return (nodes) => {
    const { outcome, next: after } = settled.step(setStates(nodes, 'offline'), { now });
    const { quorate, settles, moves, troubles } = outcome;
    const loads = loadsOfLiveNodes(after, warningLevel);
    const guestsDown = nodes.flatMap((node) => unmanaged.get(node) ?? []);
    const [accepted, counted] = partition(
      troubles,
      (one) => risks.has(one.resource) && isLostWithNode(one, settled, nodes),
    );
    const scenario: Scenario = {
      nodes,
      ...gradeFailure(outcome, counted, loads),
      accepted: accepted.map(({ resource }) => resource),
      quorate,
      settles,
      stranded: resourcesIn(troubles, 'stranded'),
      failed: resourcesIn(troubles, 'error'),
      losesData: moves.filter(losesData).map(({ resource }) => resource),
      moves: moves.length,
      restarts: moves.filter(isRestart).length,
      guestsDown: guestsDown.length,
      ...judgeTogether(loads),
    };
    return { scenario, outcome, after, guestsDown, loads };
  };
}

/** The only outage that can be accepted as a risk. Any other of the same resource is news. */
function isLostWithNode(trouble: Trouble, before: Simulation, failed: string[]): boolean {
  return (
    !lacksQuorum([trouble]) &&
    before.placement()[trouble.resource]!.nodes.some((node) => failed.includes(node))
  );
}

/** All that follows when some nodes fail together. */
export function inspectFailure(
  simulation: Simulation,
  { nodes, warningLevel }: { nodes: string[]; warningLevel?: number },
  context: Context,
): Failure {
  const settled = settle(simulation, context);
  const fail = failureSimulator(settled, context, warningLevel);
  const { scenario, outcome, guestsDown, loads } = fail([...new Set(nodes)]);
  const { troubles, hazards, moves, failedMoves = [], unsupported } = outcome;
  const roleChanges = roleChangesIn(outcome);
  const acceptable = troubles
    .filter((one) => isLostWithNode(one, settled, nodes) && !scenario.accepted.includes(one.resource))
    .map(({ resource }) => resource);
  return {
    scenario,
    troubles,
    acceptable,
    hazards,
    moves,
    failedMoves,
    roleChanges,
    guestsDown,
    loads,
    unsupported,
  };
}

export function loadsOfLiveNodes(simulation: Simulation, warningLevel?: number): JudgedLoad[] {
  const offline = nodesIn(simulation.cluster, 'offline');
  return simulation
    .loads()
    .filter(({ node }) => !offline.includes(node))
    .map((load) => judgeLoad(load, warningLevel));
}

/** On Pacemaker a database can fail over without any move. */
export function roleChangesIn({ actions = [] }: Outcome): Action[] {
  return actions.filter(({ action }) => action === 'promote' || action === 'demote');
}

export function isRestart({ action }: Move): boolean {
  return action === 'relocate' || action === 'recover';
}

function losesData({ warnings }: Move): boolean {
  return warnings?.some(({ code }) => code === 'data-loss') ?? false;
}
