import { failbackInForce, unknown, type Phase, type ProxmoxCluster } from '@berth/model';
import { BoardChecks } from './hardware/guest-checks';
import { Host } from './host';
import { createScheduler } from './load/create-scheduler';
import type { Scheduler } from './load/scheduler';
import { isQuorate } from './quorum';
import { behavioursOf, type Behaviours } from './release';
import { haveSameRoster, Roster } from './roster';
import { compileRules, type Constraints, type Location } from './rules/constraints';
import { Service } from './service';

/** The priority that a non-strict rule gives to the nodes it does not list. */
const UNLISTED = -1;
export const FORBIDDEN = -2;

/** What the manager sees: hosts, services, and the running totals that its choices depend on. */
export class Board {
  readonly roster: Roster;
  readonly constraints: Constraints;
  readonly hosts: Host[];
  readonly services: Service[];
  readonly scheduler: Scheduler;
  readonly release: Behaviours;
  readonly checks: BoardChecks;
  readonly isDisarmed: boolean;
  quorate = true;
  usableHosts: Host[] = [];
  /** For each location rule, the highest priority among its usable nodes. */
  private topPriorities: number[] = [];
  /** For each bundle, the hosts that its members vote for, with their counts. */
  private readonly votes: Int32Array;

  /** Whatever the cluster shares with the `previous` board's is taken over instead of compiled again. */
  constructor(
    public cluster: ProxmoxCluster,
    previous?: Board,
  ) {
    this.release = behavioursOf(cluster.options);
    const similar = previous && haveSameRoster(previous.cluster, cluster) ? previous : undefined;
    this.roster = similar?.roster ?? new Roster(cluster);
    this.constraints =
      similar && haveSameRules(similar.cluster, cluster)
        ? similar.constraints
        : compileRules(cluster, this.roster, this.release);
    this.isDisarmed = cluster.options.disarm !== 'off';
    this.hosts = this.roster.nodePositions.map(
      (position, index) => new Host(cluster.nodes[position]!, index, this.isDisarmed),
    );
    this.services = this.readServices(similar?.services);
    this.checks = new BoardChecks(this);
    this.votes = new Int32Array(this.constraints.bundles.length * this.hosts.length);
    this.scheduler = createScheduler(this);
    this.recount();
  }

  host(name: string): Host {
    const index = this.roster.nodeIndex.get(name);
    if (index === undefined) throw unknown('node', name);
    return this.hosts[index]!;
  }

  service(id: string): Service {
    return this.services[this.roster.indexOf(id)]!;
  }

  priority({ ties: { location } }: Service, host: Host): number {
    if (!location) return 0;
    const listed = location.nodes.indexOf(host.index);
    return listed >= 0 ? location.priorities[listed]! : unlistedPriority(location);
  }

  topPriority({ ties: { location } }: Service): number {
    return location ? this.topPriorities[location.index]! : 0;
  }

  /** How many of a service's together partners draw it to a host. */
  votesFor(service: Service, host: Host): number {
    const { bundle } = service.ties;
    if (!bundle) return 0;
    const all = this.votes[bundle.index * this.hosts.length + host.index]!;
    return all > 0 && this.drawsTo(service, host) ? all - 1 : all;
  }

  /** Whether a service draws its together partners to a host. */
  drawsTo(service: Service, host: Host): boolean {
    return this.release.votesForTargetOnly ? service.vote === host : service.occupies(host);
  }

  /** The hosts that a service's bundle, itself included, votes for, in name order. */
  votedHosts({ ties: { bundle } }: Service): Host[] {
    const { hosts, votes } = this;
    const voted: Host[] = [];
    if (!bundle) return voted;
    const row = bundle.index * hosts.length;
    for (let i = 0; i < hosts.length; i++) if (votes[row + i]! > 0) voted.push(hosts[i]!);
    return voted;
  }

  /** The one way to change what a service occupies, so that the totals follow at once. */
  setPhase(service: Service, phase: Phase, host: Host, target: Host | null): void {
    this.scheduler.release(service);
    this.castVote(service, -1);
    service.phase = phase;
    service.host = host;
    service.target = target;
    service.confirmed = false;
    service.command = null;
    this.castVote(service, 1);
    this.scheduler.charge(service);
  }

  /** Starts the totals afresh, as is needed once a host has become usable or unusable. */
  recount(): void {
    this.quorate = isQuorate(this.hosts, this.cluster.options);
    this.usableHosts = this.hosts.filter((host) => host.usable);
    this.topPriorities = this.constraints.locations.map((location) => this.findTopPriority(location));
    this.votes.fill(0);
    for (const service of this.services) this.castVote(service, 1);
    this.scheduler.recount();
  }

  private castVote(service: Service, count: number): void {
    const { bundle } = service.ties;
    if (!bundle) return;
    const { occupiedHost: host, occupiedTarget: target } = service;
    const row = bundle.index * this.hosts.length;
    if (host && this.drawsTo(service, host)) this.votes[row + host.index]! += count;
    if (target) this.votes[row + target.index]! += count;
  }

  private findTopPriority(location: Location): number {
    const { nodes, priorities } = location;
    let top = unlistedPriority(location);
    for (let i = 0; i < nodes.length; i++)
      if (this.hosts[nodes[i]!]!.usable) top = Math.max(top, priorities[i]!);
    return top;
  }

  private readServices(previous: readonly Service[] | undefined): Service[] {
    const { resources, groups } = this.cluster;
    const groupsById = new Map(groups.map((group) => [group.id, group]));
    const hostNamed = (name: string): Host => this.host(name);
    return this.roster.positions.map((position, index) => {
      const [resource, ties, known] = [
        resources[position]!,
        this.constraints.ties[index]!,
        previous?.[index],
      ];
      if (known?.resource === resource) return known.copy(ties, this.hosts);
      const service = Service.read(resource, index, ties, hostNamed);
      service.failback = failbackInForce(resource, groupsById);
      return service;
    });
  }
}

function unlistedPriority({ rule }: Location): number {
  return rule.strict ? FORBIDDEN : UNLISTED;
}

function haveSameRules(a: ProxmoxCluster, b: ProxmoxCluster): boolean {
  return (
    a.rules === b.rules &&
    a.options['use-location-rules'] === b.options['use-location-rules'] &&
    a.options.release === b.options.release
  );
}
