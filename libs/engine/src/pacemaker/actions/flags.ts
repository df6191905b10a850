import type { OrderAction } from '@berth/model';
import * as because from '../reasons';
import type { ClusterState } from '../state/cluster-state';
import type { Host } from '../state/host';
import type { Resource, Why } from '../state/resource';

/** What each primitive can do and must do, now that it has been assigned. Orders only ever add to this. */
export class ActionFlags {
  readonly noStart = new Map<Resource, Why>();
  readonly noPromotion = new Map<Resource, Why>();
  readonly noStop = new Set<Resource>();
  /** Something that it is ordered after starts. */
  readonly restarts = new Set<Resource>();
  /** Something that it is ordered after stops, so it cannot even move live. */
  readonly cold = new Set<Resource>();
  readonly promotesAgain = new Set<Resource>();
  private readonly hasQuorum: boolean;
  private readonly joining: Host[];

  constructor(private readonly state: ClusterState) {
    this.hasQuorum = state.cluster.quorate || state.properties.noQuorum === 'ignore';
    this.joining = state.hosts.filter(({ online, pending }) => online && pending && state.properties.probes);
  }

  /** Why a primitive that has a node cannot start there, if it cannot. */
  obstacle(resource: Resource): Why | undefined {
    if (resource.block) return resource.block;
    if (this.lacksQuorum(resource)) return () => because.NO_QUORUM;
    if (this.joining.length > 0 && this.awaitsProbe(resource)) return because.unprobed;
    if (this.isStuck(resource) && !this.isSettled(resource)) return because.cannotStop;
    return this.noStart.get(resource);
  }

  /** True too of a resource that is running and stays as it is. */
  can(resource: Resource, action: OrderAction): boolean {
    const { kind, cloning } = resource.spec;
    if (action === 'stop' || action === 'demote' || (action === 'promote' && !cloning?.promotable))
      return true;
    if (kind === 'group') return resource.children.every((member) => this.can(member, action));
    if (kind === 'clone') return resource.children.some((instance) => this.can(instance, action));
    if (!resource.assigned || this.obstacle(resource)) return false;
    return action === 'start' || (resource.nextRole === 'Promoted' && this.mayPromote(resource));
  }

  /** Whether a primitive really does this. A live move is neither a stop nor a start. */
  does(resource: Resource, action: OrderAction): boolean {
    if (!resource.managed) return false;
    switch (action) {
      case 'start':
        return this.can(resource, 'start') && !this.stays(resource) && !this.movesLive(resource);
      case 'stop':
        return (
          resource.isActive && !this.isStuck(resource) && !this.stays(resource) && !this.movesLive(resource)
        );
      case 'promote':
        return (
          resource.nextRole === 'Promoted' && this.can(resource, 'promote') && !this.staysPromoted(resource)
        );
      case 'demote':
        return resource.isPromoted && !this.staysPromoted(resource);
    }
  }

  /** It runs on its node already, and goes on running. */
  stays(resource: Resource): boolean {
    return this.isSettled(resource) && !this.restarts.has(resource) && this.can(resource, 'start');
  }

  movesLive(resource: Resource): boolean {
    const { activities, assigned, migratingTo, spec } = resource;
    if (!spec.options.allowMigrate && !migratingTo) return false;
    if (
      !resource.managed ||
      resource.failed ||
      resource.recovery ||
      this.cold.has(resource) ||
      !this.can(resource, 'start')
    )
      return false;
    if (migratingTo) return assigned === migratingTo && activities.length === 2;
    const [only] = activities;
    return activities.length === 1 && only!.host !== assigned && !only!.pending && !only!.host.unclean;
  }

  /** It is active where it cannot be stopped. */
  isStuck(resource: Resource): boolean {
    if (isUnreachable(resource)) return true;
    return (
      this.noStop.size > 0 &&
      this.noStop.has(resource) &&
      resource.activities.some(({ host }) => !host.getsFenced)
    );
  }

  private isSettled(resource: Resource): boolean {
    const { activities, assigned, recovery, spec } = resource;
    if (recovery === 'restart' || !assigned) return false;
    if (activities.length === 1) return activities[0]!.host === assigned && !assigned.getsFenced;
    return (
      spec.options.multipleActive === 'stop_unexpected' &&
      !resource.migratingTo &&
      resource.isActiveOn(assigned)
    );
  }

  private staysPromoted(resource: Resource): boolean {
    const isUndisturbed = resource.recovery === undefined && !this.promotesAgain.has(resource);
    return resource.isPromoted && isUndisturbed && this.stays(resource) && this.can(resource, 'promote');
  }

  lacksQuorum({ spec, isActive }: Resource): boolean {
    if (this.hasQuorum || spec.options.requires === 'nothing') return false;
    const { noQuorum } = this.state.properties;
    return !isActive || !(noQuorum === 'freeze' || (noQuorum === 'demote' && spec.cloning?.promotable));
  }

  private mayPromote(resource: Resource): boolean {
    const needsQuorum = resource.spec.options.requires !== 'nothing';
    const isFrozen = this.state.properties.noQuorum === 'freeze' && resource.isPromoted;
    return !this.noPromotion.has(resource) && (this.hasQuorum || !needsQuorum || isFrozen);
  }

  private awaitsProbe(resource: Resource): boolean {
    const isUnprobed = ({ name, node }: Host): boolean =>
      !node.status!.probed && !this.state.historyOf(resource).some((history) => history.node === name);
    return !resource.isActive && this.joining.some(isUnprobed);
  }
}

/** It is active on a node where nothing can be stopped. */
export function isUnreachable({ activities }: Resource): boolean {
  for (const { host } of activities) if (!canStopOn(host)) return true;
  return false;
}

export function canStopOn(host: Host): boolean {
  return host.getsFenced || (host.online && !host.pending);
}
