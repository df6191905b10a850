import { failbackInForce, unknown, type Group, type Phase, type ProxmoxCluster } from '@berth/model';
import { BoardChecks } from './hardware/guest-checks';
import { Host } from './host';
import { createScheduler } from './load/create-scheduler';
import type { Scheduler } from './load/scheduler';
import { isQuorate } from './quorum';
import { behavioursOf, type Behaviours } from './release';
import { haveSameRoster, Roster } from './roster';
import { compileRules, unlistedPriority, type Constraints, type Location } from './rules/constraints';
import { recompileRules } from './rules/recompile';
import { Service } from './service';
import { Votes } from './votes';

/**
 * What the manager sees: hosts, services, and the running totals that its choices depend on.
 * A board that follows one at rest shares all that the step leaves alone, so a service is changed only through `edit`.
 */
export class Board {
  readonly release: Behaviours;
  readonly isDisarmed: boolean;
  readonly roster: Roster;
  readonly constraints: Constraints;
  readonly hosts: Host[];
  readonly services: Service[];
  /** The services that are this board's own. To begin with, those for which something has changed. */
  readonly edited: Service[] = [];
  readonly scheduler: Scheduler;
  readonly votes = new Votes(this);
  readonly checks: BoardChecks;
  quorate = true;
  usableHosts: Host[] = [];
  /** For each location rule, the highest priority among its usable nodes. */
  private readonly topPriorities = new Map<Location, number>();
  private readonly isEdited: Uint8Array;
  private groups: ReadonlyMap<string, Group> | undefined;

  /** Whatever the cluster shares with the `previous` board's is taken over instead of compiled again. */
  constructor(
    public cluster: ProxmoxCluster,
    previous?: Board,
    wasAtRest = false,
  ) {
    const similar = previous && haveSameRoster(previous.cluster, cluster) ? previous : undefined;
    this.release = behavioursOf(cluster.options);
    this.isDisarmed = cluster.options.disarm !== 'off';
    this.roster = similar?.roster ?? new Roster(cluster);
    this.constraints =
      (similar && recompileRules(similar, cluster)) ?? compileRules(cluster, this.roster, this.release);
    this.isEdited = new Uint8Array(cluster.resources.length);
    this.checks = new BoardChecks(this);

    const rested = similar && wasAtRest && onlyLosesHosts(similar, cluster) ? similar : undefined;
    this.hosts = this.roster.nodePositions.map((position, index) => {
      const [node, known] = [cluster.nodes[position]!, rested?.hosts[index]];
      return known?.node === node && !known.isLeaving ? known : new Host(node, index, this.isDisarmed);
    });
    this.countHosts();
    this.scheduler = createScheduler(this);
    if (rested) {
      this.services = rested.services.slice();
      this.editDisturbed(rested);
    } else {
      this.services = this.roster.positions.map((_position, index) =>
        this.read(index, similar?.services[index]),
      );
      this.scheduler.recount();
    }
  }

  host(name: string): Host {
    const index = this.roster.nodeIndex.get(name);
    if (index === undefined) throw unknown('node', name);
    return this.hosts[index]!;
  }

  service(id: string): Service {
    return this.services[this.roster.indexOf(id)]!;
  }

  /** A service that may be changed. */
  edit(index: number): Service {
    const service = this.services[index]!;
    return this.isEdited[index] ? service : (this.services[index] = this.read(index, service));
  }

  editAll(): Service[] {
    return this.services.map(({ index }) => this.edit(index));
  }

  priority({ ties: { location } }: Service, host: Host): number {
    if (!location) return 0;
    const listed = location.nodes.indexOf(host.index);
    return listed >= 0 ? location.priorities[listed]! : unlistedPriority(location);
  }

  topPriority({ ties: { location } }: Service): number {
    if (!location) return 0;
    let top = this.topPriorities.get(location);
    if (top === undefined) this.topPriorities.set(location, (top = this.findTopPriority(location)));
    return top;
  }

  /** The one way to change what a service occupies, so that the totals follow at once. */
  setPhase(service: Service, phase: Phase, host: Host, target: Host | null): void {
    this.scheduler.release(service);
    this.votes.cast(service, -1);
    service.phase = phase;
    service.host = host;
    service.target = target;
    service.confirmed = false;
    service.command = null;
    this.votes.cast(service, 1);
    this.scheduler.charge(service);
  }

  /** Starts the totals afresh, as is needed once a host has become usable or unusable. */
  recount(): void {
    this.countHosts();
    this.topPriorities.clear();
    this.votes.clear();
    this.scheduler.recount();
  }

  private countHosts(): void {
    this.quorate = isQuorate(this.hosts, this.cluster.options);
    this.usableHosts = this.hosts.filter((host) => host.usable);
  }

  private findTopPriority(location: Location): number {
    const { nodes, priorities } = location;
    let top = unlistedPriority(location);
    for (let i = 0; i < nodes.length; i++)
      if (this.hosts[nodes[i]!]!.usable) top = Math.max(top, priorities[i]!);
    return top;
  }

  private editDisturbed(rested: Board): void {
    const { services, hosts, scheduler, cluster, roster } = this;
    const { ties } = this.constraints;
    const hasEdits = cluster.resources !== rested.cluster.resources;
    const hasLosses = hosts.some((host) => host !== rested.hosts[host.index]);
    const isLost = (node: number): boolean => hosts[node] !== rested.hosts[node];
    for (let index = 0; index < services.length; index++) {
      const service = services[index]!;
      const { location } = service.ties;
      const isDisturbed =
        service.host !== hosts[service.host.index] ||
        service.target !== null ||
        service.ties !== ties[index] ||
        (hasEdits && service.resource !== cluster.resources[roster.positions[index]!]) ||
        (hasLosses &&
          location !== null &&
          location.nodes.some(isLost) &&
          this.topPriority(service) !== rested.topPriority(service));
      if (isDisturbed) this.edit(index);
    }

    const isOutsideHa = ({ index, phase }: Service): boolean =>
      phase === 'ignored' || rested.services[index]!.phase === 'ignored';
    if (cluster.guests !== rested.cluster.guests || this.edited.some(isOutsideHa)) return scheduler.recount();
    scheduler.takeOver(rested.scheduler);
    for (const service of this.edited) {
      scheduler.release(rested.services[service.index]!);
      scheduler.charge(service);
    }
  }

  private read(index: number, known: Service | undefined): Service {
    const resource = this.cluster.resources[this.roster.positions[index]!]!;
    const ties = this.constraints.ties[index]!;
    let service: Service;
    if (known?.resource === resource) {
      service = known.copy(ties, this.hosts);
    } else {
      this.groups ??= new Map(this.cluster.groups.map((group) => [group.id, group]));
      service = Service.read(resource, index, ties, (name) => this.host(name));
      service.failback = failbackInForce(resource, this.groups);
      service.isPortable = this.checks.isPortable(resource);
    }
    this.isEdited[index] = 1;
    this.edited.push(service);
    return service;
  }
}

/** A new option, or any change to a usable node, may bear on every service. */
function onlyLosesHosts({ cluster: earlier }: Board, { nodes, options }: ProxmoxCluster): boolean {
  return (
    options === earlier.options &&
    nodes.every((node, i) => node === earlier.nodes[i] || node.state !== 'online')
  );
}
