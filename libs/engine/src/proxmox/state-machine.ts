import type { Phase } from '@berth/model';
import type { Agenda } from './agenda';
import type { Board } from './board';
import { choose, type Mode } from './choice';
import type { Host } from './host';
import type { Journal } from './journal';
import type { MoveCommand, Result, Service } from './service';

const FROZEN_FOR_RESTART: readonly Service['phase'][] = ['started', 'stopped', 'request_stop'];

/** What the manager does with one service when a pass reaches it. */
export class StateMachine {
  phaseChanges = 0;

  constructor(
    private readonly board: Board,
    private readonly agenda: Agenda,
    private readonly journal: Journal,
  ) {}

  visit(service: Service): void {
    this.advance(service);
    if (service.host.mode === 'restart' && FROZEN_FOR_RESTART.includes(service.phase))
      this.enter(service, 'freeze');
  }

  /** What disarming does to a service, once nothing is under way any more. */
  suspend(service: Service): void {
    const { phase } = service;
    if (phase === 'ignored' || phase === 'freeze') return;
    const freezes = this.board.cluster.options.disarm === 'freeze';
    if (freezes && phase === 'error') return;
    if (!freezes && !service.confirmed && service.failedNodes.length === 0) return;
    service.clearFailures();
    this.enter(service, freezes ? 'freeze' : phase);
  }

  private advance(service: Service): void {
    const { result } = service;
    service.result = null;
    switch (service.phase) {
      case 'started':
        return this.started(service, result);
      case 'stopped':
        return this.stopped(service);
      case 'request_start':
        return this.requestStart(service);
      case 'request_start_balance':
      case 'migrate':
      case 'relocate':
        if (result) return this.arrive(service, (result === 'success' && service.target) || service.host);
        return this.recoverIfFenced(service);
      case 'request_stop':
        return result ? this.enter(service, 'stopped') : this.recoverIfFenced(service);
      case 'recovery':
        return this.recovery(service);
      case 'error':
        return this.giveUpIfDisabled(service);
      case 'freeze':
        return this.frozen(service);
      case 'ignored':
        return;
    }
  }

  private started(service: Service, result: Result | null): void {
    const { host } = service;
    if (host.isInMaintenance) this.remember(service, host.name);
    else if (host.state === 'offline') return this.recoverIfFenced(service);
    if (service.requested !== 'started') return this.enter(service, 'request_stop');
    if (service.command) return this.obey(service, service.command);

    if (result) this.readStart(service, result);
    if (result === 'failure' && service.failedNodes.length > service.resource.maxRelocate) {
      return this.enter(service, 'error');
    }
    const target = this.chooseAnother(service, result === 'failure' ? 'next' : 'stay');
    if (target) {
      if (service.maintenanceNode !== host.name) this.remember(service, null);
      this.enter(service, service.resource.kind === 'vm' ? 'migrate' : 'relocate', host, target);
    } else if (host.usable && service.maintenanceNode === host.name) {
      this.remember(service, null);
    }
  }

  private readStart(service: Service, result: Result): void {
    service.confirmed = result === 'success';
    if (result === 'success') return service.clearFailures();
    service.failedNodes = [...service.failedNodes, service.host.name];
    // A further pass would choose in another mode.
    this.agenda.wake(service.index);
  }

  private stopped(service: Service): void {
    if (service.command) return this.obey(service, service.command);
    if (service.requested === 'disabled') return;
    if (service.host.fenced) return this.enter(service, 'recovery');
    if (service.requested === 'started') this.enter(service, 'request_start');
  }

  private frozen(service: Service): void {
    if (service.host.mode === 'active') this.arrive(service, service.host);
  }

  private requestStart(service: Service): void {
    const target = this.board.cluster.options['rebalance-on-start'] && this.chooseAnother(service, 'best');
    if (target) this.enter(service, 'request_start_balance', service.host, target);
    else this.enter(service, 'started');
  }

  private recovery(service: Service): void {
    const choice = choose(this.board, service, 'best');
    if (!choice) return this.giveUpIfDisabled(service);
    if (choice.host !== service.host) this.journal.chose(service, 'best', choice);
    this.arrive(service, choice.host);
  }

  private chooseAnother(service: Service, mode: Mode): Host | null {
    const choice = choose(this.board, service, mode);
    if (!choice || choice.host === service.host) return null;
    this.journal.chose(service, mode, choice);
    return choice.host;
  }

  private obey(service: Service, command: MoveCommand): void {
    this.journal.commanded(service, command);
    this.enter(service, command.relocate ? 'relocate' : 'migrate', service.host, command.target);
  }

  private arrive(service: Service, host: Host): void {
    this.enter(service, service.requested === 'started' ? 'started' : 'request_stop', host);
  }

  private recoverIfFenced(service: Service): void {
    if (service.host.fenced) this.enter(service, 'recovery');
  }

  private giveUpIfDisabled(service: Service): void {
    if (service.requested !== 'disabled') return;
    service.clearFailures();
    this.enter(service, 'stopped');
  }

  private remember(service: Service, maintenanceNode: string | null): void {
    service.touched ||= service.maintenanceNode !== maintenanceNode;
    service.maintenanceNode = maintenanceNode;
  }

  private enter(service: Service, phase: Phase, host = service.host, target: Host | null = null): void {
    this.board.setPhase(service, phase, host, target);
    service.touched = true;
    this.agenda.wakeWithPartners(service);
    this.phaseChanges++;
  }
}
