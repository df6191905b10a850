import type { ChangeOf, Explanation, Move, Reason, RefusedMove } from '@berth/model';
import { uniqBy } from 'es-toolkit';
import type { Board } from './board';
import type { Choice, Mode } from './choice';
import type { Host } from './host';
import { BUSY, leaving, localManagerStopped } from './reasons';
import { explainChoice, explainCommand } from './report/explain';
import type { MoveCommand, Service } from './service';

/** Records the moves of one step, and on request the decisions behind them. */
export class Journal {
  private readonly explanations = new Map<Move, Explanation>();
  private readonly attempts: Move[] = [];
  private readonly latest = new Map<Service, Move>();
  private readonly failed = new Set<Move>();
  private readonly obeyed = new Set<string>();

  constructor(
    private readonly board: Board,
    private readonly explained: ReadonlySet<Service>,
  ) {}

  /** A loop is shown once, however often it ran before it was noticed. */
  moves(settles: boolean): Move[] {
    const { attempts, failed } = this;
    const completed = failed.size > 0 ? attempts.filter((move) => !failed.has(move)) : attempts;
    return settles ? completed : eachOnce(completed);
  }

  /** For each resource that was asked about and moved: the decision behind its last move that did not fail. */
  decisions(): Map<string, Explanation> {
    const completed = [...this.explanations].filter(([move]) => !this.failed.has(move));
    return new Map(completed.map(([{ resource }, explanation]) => [resource, explanation]));
  }

  failedMoves(): Move[] {
    return eachOnce([...this.failed]);
  }

  /** The manager forgets a command when the resource changes phase before it is reached. */
  forgotten(commands: readonly ChangeOf<'move-resource'>[]): RefusedMove[] {
    return commands
      .filter(({ resource, node }) => !this.obeyed.has(`${resource} ${node}`))
      .map(({ resource, node }) => ({ resource, node, blockers: [BUSY] }));
  }

  /** Both are called before the service changes phase, while the board still shows what was decided on. */
  chose(service: Service, mode: Mode, choice: Choice): void {
    if (isFutile(service)) return;
    const reason = leaving(this.board, service, mode, choice);
    const move = this.record(service, choice.host, reason, false);
    if (this.explained.has(service)) this.explanations.set(move, explainChoice(this.board, service, mode));
  }

  commanded(service: Service, command: MoveCommand): void {
    this.obeyed.add(`${service.id} ${command.target.name}`);
    if (isFutile(service)) return;
    const move = this.record(service, command.target, command.reason, command.relocate);
    if (this.explained.has(service))
      this.explanations.set(move, explainCommand(this.board, service, command));
  }

  /** A move that was under way when the cluster was read. */
  pending(service: Service, target: Host): void {
    if (isFutile(service)) return;
    const reason: Reason = { code: 'pending', message: 'The move was already under way.' };
    this.record(service, target, reason, service.phase === 'relocate');
  }

  moveFailed(service: Service, obstacles: Reason[]): void {
    const move = this.latest.get(service);
    if (!move) return;
    move.obstacles = obstacles;
    delete move.warnings;
    this.failed.add(move);
  }

  startFailed(service: Service, obstacles: Reason[]): void {
    const move = this.latest.get(service);
    if (move && !this.failed.has(move)) move.obstacles = obstacles;
  }

  private record(service: Service, to: Host, reason: Reason, relocate: boolean): Move {
    const action = actionOf(service, reason, relocate);
    const move: Move = { resource: service.id, from: service.host.name, to: to.name, action, reason };
    if (service.requested === 'started') {
      const warnings = this.board.checks.warningsFor(service, to, action === 'offline' ? 'relocate' : action);
      if (warnings.length > 0) move.warnings = warnings;
      if (to.node.localManagerStopped && action !== 'migrate') move.obstacles = [localManagerStopped(to)];
    }
    this.attempts.push(move);
    this.latest.set(service, move);
    return move;
  }
}

const eachOnce = (moves: Move[]): Move[] =>
  uniqBy(moves, (move) => `${move.resource} ${move.from} ${move.to}`);

/** A node that does not act carries out no move. A recovery that follows records one of its own. */
function isFutile({ host, phase }: Service): boolean {
  return !host.acts && phase !== 'recovery';
}

function actionOf(service: Service, reason: Reason, relocate: boolean): Exclude<Move['action'], 'observed'> {
  if (service.phase === 'recovery') return service.requested === 'started' ? 'recover' : 'offline';
  if (!service.upOn) return reason.code === 'start-failed' ? 'relocate' : 'offline';
  return relocate || service.resource.kind === 'ct' ? 'relocate' : 'migrate';
}
