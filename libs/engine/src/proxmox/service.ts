import type { HaStatus, Phase, ProxmoxResource, Reason, RequestedState } from '@berth/model';
import { footprintOf, type Footprint } from './footprint';
import type { Host } from './host';
import type { Ties } from './rules/constraints';

export interface MoveCommand {
  target: Host;
  relocate: boolean;
  reason: Reason;
}

/** What a node reports of the last thing that it did for a service. */
export type Result = 'success' | 'failure';

const NO_FAILURES: readonly string[] = [];
const ACTIVE_PHASES: readonly Service['phase'][] = [
  'started',
  'migrate',
  'relocate',
  'request_start_balance',
  'request_stop',
];

/** A resource while the manager runs: its settings and status, with nodes resolved to hosts. */
export class Service {
  requested: RequestedState = 'started';
  failback = true;
  isPortable = false;
  phase: Phase | 'ignored' = 'ignored';
  confirmed = false;
  target: Host | null = null;
  failedNodes = NO_FAILURES;
  maintenanceNode: string | null = null;
  /** Where the guest is up. After a live migration that is its target, before the manager knows. */
  upOn: Host | null = null;
  command: MoveCommand | null = null;
  /** Until the manager reads it. */
  result: Result | null = null;
  /** Whether it may differ from `resource`. */
  touched = false;

  private constructor(
    public resource: ProxmoxResource,
    readonly index: number,
    readonly ties: Ties,
    public host: Host,
    readonly id: string,
    readonly footprint: Footprint,
  ) {}

  static read(
    resource: ProxmoxResource,
    index: number,
    ties: Ties,
    hostNamed: (name: string) => Host,
  ): Service {
    const service = new Service(
      resource,
      index,
      ties,
      hostNamed(resource.node),
      resource.id,
      footprintOf(resource),
    );
    const { status, state } = resource;
    service.requested = state;
    service.upOn = resource.running ? service.host : null;
    if (state === 'ignored') return service;
    service.phase = status?.phase ?? (state === 'started' ? 'request_start' : 'request_stop');
    service.confirmed = status?.confirmed ?? false;
    service.target = status?.target === undefined ? null : hostNamed(status.target);
    service.result = status?.moveFailed ? 'failure' : null;
    service.failedNodes = status?.failedNodes ?? NO_FAILURES;
    service.maintenanceNode = status?.maintenanceNode ?? null;
    return service;
  }

  /** The same service among other hosts. Far quicker than reading its resource again. */
  copy(ties: Ties, hosts: readonly Host[]): Service {
    const copy = new Service(
      this.resource,
      this.index,
      ties,
      hosts[this.host.index]!,
      this.id,
      this.footprint,
    );
    copy.requested = this.requested;
    copy.failback = this.failback;
    copy.isPortable = this.isPortable;
    copy.phase = this.phase;
    copy.confirmed = this.confirmed;
    copy.target = this.target && hosts[this.target.index]!;
    copy.result = this.hasFailedMove ? 'failure' : null;
    copy.failedNodes = this.failedNodes;
    copy.maintenanceNode = this.maintenanceNode;
    copy.upOn = this.upOn && copy.host;
    return copy;
  }

  get occupiedHost(): Host | null {
    switch (this.phase) {
      case 'started':
      case 'migrate':
      case 'relocate':
      case 'request_stop':
      case 'error':
      case 'freeze':
        return this.host.usable ? this.host : null;
      default:
        return null;
    }
  }

  get occupiedTarget(): Host | null {
    return this.target?.usable ? this.target : null;
  }

  /** The node that it draws its together partners to. */
  get vote(): Host | null {
    return this.occupiedTarget ?? this.occupiedHost;
  }

  get hasFailedMove(): boolean {
    return this.target !== null && this.result === 'failure';
  }

  /** Whether its node must stay up for it. */
  get isActive(): boolean {
    return ACTIVE_PHASES.includes(this.phase);
  }

  occupies(host: Host): boolean {
    return this.occupiedHost === host || this.occupiedTarget === host;
  }

  clearFailures(): void {
    this.failedNodes = NO_FAILURES;
  }

  isInStateOf(other: Service): boolean {
    return (
      this.phase === other.phase &&
      this.host === other.host &&
      this.target === other.target &&
      this.confirmed === other.confirmed &&
      this.maintenanceNode === other.maintenanceNode &&
      this.failedNodes.length === other.failedNodes.length &&
      this.failedNodes.every((name, i) => name === other.failedNodes[i])
    );
  }

  toResource(): ProxmoxResource {
    return { ...this.resource, node: this.host.name, running: this.upOn !== null, status: this.toStatus() };
  }

  private toStatus(): HaStatus | null {
    if (this.phase === 'ignored') return null;
    const status: HaStatus = { phase: this.phase, confirmed: this.confirmed };
    if (this.target) status.target = this.target.name;
    if (this.hasFailedMove) status.moveFailed = true;
    if (this.failedNodes.length > 0) status.failedNodes = [...this.failedNodes];
    if (this.maintenanceNode !== null) status.maintenanceNode = this.maintenanceNode;
    return status;
  }
}
