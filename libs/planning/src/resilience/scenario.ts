import type { Simulation } from '@berth/engine';
import type { Action, Move, Outcome, Trouble } from '@berth/model';
import { settle, type Context } from '../context';
import { DEFAULT_WARNING_LEVEL, isTooFull, judgeLoad, judgeTogether, type JudgedLoad } from '../fit';
import { nodesIn, setStates, unmanagedByNode } from '../nodes';
import { lacksQuorum, strandedOf } from '../troubles';
import type { Failure, Grade, Scenario } from './schema';

/** Tries failures on one settled cluster. */
export class FailureTrial {
  private readonly unmanaged: Map<string, string[]>;
  private readonly errorsBefore: number;

  constructor(
    private readonly settled: Simulation,
    private readonly context: Context,
    private readonly warningLevel = DEFAULT_WARNING_LEVEL,
  ) {
    this.unmanaged = unmanagedByNode(settled);
    this.errorsBefore = countErrors(settled.standing().troubles);
  }

  of(nodes: string[]): Failure {
    const { outcome, next } = this.settled.step(setStates(nodes, 'offline'), {
      now: this.context.now,
    });
    const { quorate, settles, moves, troubles, unsupported } = outcome;
    const loads = loadsOfLiveNodes(next, this.warningLevel);
    const guestsDown = nodes.flatMap((node) => this.unmanaged.get(node) ?? []);
    const facts = {
      quorate,
      settles,
      stranded: strandedOf(next),
      moves: moves.length,
      restarts: moves.filter(isRestart).length,
      guestsDown: guestsDown.length,
      ...judgeTogether(loads),
    };
    return {
      scenario: { nodes, grade: gradeOf(facts, troubles, this.errorsBefore), ...facts },
      troubles,
      moves,
      roleChanges: roleChangesIn(outcome),
      guestsDown,
      loads,
      unsupported,
    };
  }
}

/** All that follows when some nodes fail together. */
export function inspectFailure(
  simulation: Simulation,
  { nodes, warningLevel }: { nodes: string[]; warningLevel?: number },
  context: Context,
): Failure {
  return new FailureTrial(settle(simulation, context), context, warningLevel).of([...new Set(nodes)]);
}

export function loadsOfLiveNodes(simulation: Simulation, warningLevel = DEFAULT_WARNING_LEVEL): JudgedLoad[] {
  const offline = nodesIn(simulation.cluster, 'offline');
  return simulation
    .loads()
    .flatMap((load) => (offline.includes(load.node) ? [] : [judgeLoad(load, warningLevel)]));
}

/** On Pacemaker a database can fail over without any move. */
export function roleChangesIn({ actions = [] }: Outcome): Action[] {
  return actions.filter(({ action }) => action === 'promote' || action === 'demote');
}

export function isRestart({ action }: Move): boolean {
  return action === 'relocate' || action === 'recover';
}

export function isSurvived({ grade }: Pick<Scenario, 'grade'>): boolean {
  return grade === 'survives' || grade === 'tight';
}

function gradeOf(facts: Omit<Scenario, 'nodes' | 'grade'>, troubles: Trouble[], errorsBefore: number): Grade {
  const { quorate, settles, stranded, fit } = facts;
  if (stranded.length > 0) return lacksQuorum(troubles) ? 'loses-quorum' : 'strands';
  return isTooFull(fit) || !settles || !quorate || countErrors(troubles) > errorsBefore
    ? 'tight'
    : 'survives';
}

function countErrors(troubles: Trouble[]): number {
  return troubles.filter(({ kind }) => kind === 'error').length;
}
