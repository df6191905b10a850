import type { Simulation, Transition } from '@berth/engine';
import type { Action, Move, Outcome } from '@berth/model';
import type { Context } from '../context';
import type { Instruction } from '../plan';
import { isRestart } from '../resilience/scenario';
import { proceduresFor } from './procedures';
import type { Task } from './schema';

/** A step of a plan, as the engine previews it. */
export interface PreviewedStep extends Instruction {
  before: Simulation;
  outcome: Outcome;
  after: Simulation;
}

/** Pacemaker may need further runs to come to rest. One that never does is Advice's to report. */
const MOST_FURTHER_RUNS = 3;

const WAIT: Instruction = { text: 'Wait for what the manager does next.', changes: [] };

/** Previews each step from the state that the one before left, with whatever the manager goes on to do. */
export class StepLog {
  readonly steps: PreviewedStep[] = [];

  constructor(
    public state: Simulation,
    private readonly context: Context,
  ) {}

  /** `first` is the preview of the plan's first step, where that is known. */
  take(plan: readonly Instruction[], first?: Transition): this {
    for (const [index, instruction] of plan.entries()) {
      let { outcome } = this.add(instruction, (index === 0 && first) || this.preview(instruction));
      for (let run = 0; run < MOST_FURTHER_RUNS && outcome.actions?.length; run++) {
        const further = this.preview(WAIT);
        ({ outcome } = further);
        if (outcome.actions?.length) this.add(WAIT, further);
      }
    }
    return this;
  }

  private preview({ changes }: Instruction): Transition {
    return this.state.step(changes, { now: this.context.now });
  }

  private add(instruction: Instruction, { outcome, next }: Transition): PreviewedStep {
    const step = { ...instruction, before: this.state, outcome, after: next };
    this.steps.push(step);
    this.state = next;
    return step;
  }
}

/** What to type for a step, all that then happens, and how to see that it is over. */
export function taskOf({ text, changes, before, outcome, after }: PreviewedStep, { now }: Context): Task {
  const procedures = proceduresFor(before);
  const commands = changes.length > 0 ? procedures.script(before.cluster, changes, after.cluster, now) : [];
  const hasNoCommand = changes.length > 0 && commands.length === 0;
  return {
    text: hasNoCommand ? `${text} Berth has no command for that: ${JSON.stringify(changes)}` : text,
    commands,
    events: eventsOf(outcome),
    check: procedures.check(changes[0]),
  };
}

function eventsOf({ moves, actions = [] }: Outcome): string[] {
  const partOfMove = new Set(
    moves.flatMap(({ resource, from, to }) => [
      `stop ${resource} ${from}`,
      `start ${resource} ${to}`,
      `migrate ${resource} ${to}`,
    ]),
  );
  const others = actions.filter(
    ({ action, resource, node }) => !partOfMove.has(`${action} ${resource} ${node}`),
  );
  return [...moves.map(describeMove), ...others.map(describeAction)];
}

function describeMove(move: Move): string {
  const { resource, from, to, warnings = [] } = move;
  const sentence = `${resource} moves from ${from} to ${to}${isRestart(move) ? ', with a restart' : ''}.`;
  return [sentence, ...warnings.map(({ message }) => message)].join(' ');
}

const VERBS: Record<Action['action'], string> = {
  stop: 'stops on',
  start: 'starts on',
  restart: 'restarts on',
  reload: 'is reloaded on',
  migrate: 'migrates to',
  promote: 'is promoted on',
  demote: 'is demoted on',
};

function describeAction({ resource, action, node }: Action): string {
  return `${resource} ${VERBS[action]} ${node}.`;
}
