import type { Explanation, Move, Reason } from '@berth/model';
import type { Board } from './board';
import type { Choice, Mode } from './choice';
import type { Host } from './host';
import { leaving } from './reasons';
import { explainChoice, explainCommand } from './report/explain';
import type { MoveCommand, Service } from './service';

/** Records the moves of one step, and on request the decisions behind them. */
export class Journal {
  readonly moves: Move[] = [];
  readonly explanations = new Map<Service, Explanation>();

  constructor(
    private readonly board: Board,
    private readonly explained: ReadonlySet<Service>,
  ) {}

  /** Both are called before the service changes phase, while the board still shows what was decided on. */
  chose(service: Service, mode: Mode, choice: Choice): void {
    if (isFutile(service)) return;
    const reason = leaving(this.board, service, mode, choice);
    this.record(service, choice.host, reason, false);
    if (this.explained.has(service)) this.explanations.set(service, explainChoice(this.board, service, mode));
  }

  commanded(service: Service, command: MoveCommand): void {
    if (isFutile(service)) return;
    this.record(service, command.target, command.reason, command.relocate);
    if (this.explained.has(service))
      this.explanations.set(service, explainCommand(this.board, service, command));
  }

  /** A move that was under way when the cluster was read. */
  pending(service: Service, target: Host): void {
    if (isFutile(service)) return;
    const reason: Reason = { code: 'pending', message: 'The move was already under way.' };
    this.record(service, target, reason, service.phase === 'relocate');
  }

  private record(service: Service, to: Host, reason: Reason, relocate: boolean): void {
    const action = actionOf(service, reason, relocate);
    this.moves.push({ resource: service.id, from: service.host.name, to: to.name, action, reason });
  }
}

/** An offline node carries out no move. The recovery that follows records one of its own. */
function isFutile({ host, phase }: Service): boolean {
  return host.state === 'offline' && phase !== 'recovery';
}

function actionOf(service: Service, reason: Reason, relocate: boolean): Move['action'] {
  if (service.phase === 'recovery') return service.requested === 'started' ? 'recover' : 'offline';
  if (!service.upOn) return reason.code === 'start-failed' ? 'relocate' : 'offline';
  return relocate || service.resource.kind === 'ct' ? 'relocate' : 'migrate';
}
