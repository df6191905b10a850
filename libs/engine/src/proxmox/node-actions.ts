import type { Board } from './board';
import type { Host } from './host';
import type { Journal } from './journal';
import type { Result, Service } from './service';

/** Which resources cannot start on which nodes. */
export type Faults = ReadonlyMap<string, ReadonlySet<string>>;

/** What the nodes do for the manager. Unlike the manager, they find out whether a guest can run. */
export class NodeActions {
  constructor(
    private readonly board: Board,
    private readonly journal: Journal,
    private readonly faults: Faults,
  ) {}

  /** Does on its node what a service's phase asks for. Null where there is nothing new to report. */
  act(service: Service): Result | null {
    if (!service.host.acts) return null;
    switch (service.phase) {
      case 'started':
        return this.board.isDisarmed ? null : this.start(service);
      case 'request_stop':
        return this.board.isDisarmed ? null : leaveUp(service, null);
      case 'migrate':
      case 'relocate':
      case 'request_start_balance':
        return this.move(service, service.target ?? service.host);
      default:
        return null;
    }
  }

  private start(service: Service): Result | null {
    const { faults, board } = this;
    const { host } = service;
    if (faults.size > 0 && faults.get(service.id)?.has(host.name)) {
      service.upOn = null;
      return 'failure';
    }
    if (service.upOn)
      return service.confirmed && service.failedNodes.length === 0 ? null : leaveUp(service, host);
    if (service.isPortable) return leaveUp(service, host);
    const obstacles = board.checks.hardware.toStart(service.resource, host.node);
    if (obstacles.length === 0) return leaveUp(service, host);
    this.journal.startFailed(service, obstacles);
    return 'failure';
  }

  private move(service: Service, target: Host): Result {
    const { hardware, inventory } = this.board.checks;
    const { resource, host } = service;
    const staysUp = service.phase === 'migrate' && service.upOn !== null;
    const reached = target.state === 'offline' ? null : target;
    if (service.isPortable) return leaveUp(service, staysUp ? reached : null);
    const isLive = staysUp && resource.kind === 'vm';
    const obstacles = hardware.toMove(resource, host.name, target.node, isLive);
    if (obstacles.length > 0) {
      if (!isLive) service.upOn = null;
      this.journal.moveFailed(service, obstacles);
      return 'failure';
    }
    service.resource = inventory.afterMove(resource, target.name);
    // A container that is migrated restarts on its target, so it must be able to start there.
    const arrivesUp = isLive || (staysUp && hardware.toStart(service.resource, target.node).length === 0);
    return leaveUp(service, arrivesUp ? reached : null);
  }
}

function leaveUp(service: Service, host: Host | null): 'success' {
  service.upOn = host;
  return 'success';
}
