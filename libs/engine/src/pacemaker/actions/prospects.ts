import type { OrderAction } from '@berth/model';
import * as because from '../reasons';
import type { Host } from '../state/host';
import type { Scene } from '../state/scene';
import type { Unit, Why } from '../state/unit';

/** What each primitive can do and must do, now that it has been assigned. Orders only ever add to this. */
export class Prospects {
  readonly noStart = new Map<Unit, Why>();
  readonly noPromotion = new Map<Unit, Why>();
  readonly noStop = new Set<Unit>();
  /** Something that it is ordered after starts. */
  readonly restarts = new Set<Unit>();
  /** Something that it is ordered after stops, so it cannot even move live. */
  readonly cold = new Set<Unit>();
  readonly promotesAgain = new Set<Unit>();
  private readonly hasQuorum: boolean;
  private readonly joining: Host[];

  constructor(private readonly scene: Scene) {
    this.hasQuorum = scene.cluster.quorate || scene.policy.noQuorum === 'ignore';
    this.joining = scene.hosts.filter(({ online, pending }) => online && pending && scene.policy.probes);
  }

  /** Why a primitive that has a node cannot start there, if it cannot. */
  obstacle(unit: Unit): Why | undefined {
    if (unit.block) return unit.block;
    if (this.lacksQuorum(unit)) return () => because.NO_QUORUM;
    if (this.joining.length > 0 && this.awaitsProbe(unit)) return because.unprobed;
    if (this.isStuck(unit) && !this.isSettled(unit)) return because.cannotStop;
    return this.noStart.get(unit);
  }

  /** True too of a resource that is running and stays as it is. */
  can(unit: Unit, action: OrderAction): boolean {
    const { kind, cloning } = unit.blueprint;
    if (action === 'stop' || action === 'demote' || (action === 'promote' && !cloning?.promotable))
      return true;
    if (kind === 'group') return unit.children.every((member) => this.can(member, action));
    if (kind === 'clone') return unit.children.some((instance) => this.can(instance, action));
    if (!unit.assigned || this.obstacle(unit)) return false;
    return action === 'start' || (unit.nextRole === 'Promoted' && this.mayPromote(unit));
  }

  /** Whether a primitive really does this. A live move is neither a stop nor a start. */
  does(unit: Unit, action: OrderAction): boolean {
    if (!unit.managed) return false;
    switch (action) {
      case 'start':
        return this.can(unit, 'start') && !this.stays(unit) && !this.movesLive(unit);
      case 'stop':
        return unit.isActive && !this.isStuck(unit) && !this.stays(unit) && !this.movesLive(unit);
      case 'promote':
        return unit.nextRole === 'Promoted' && this.can(unit, 'promote') && !this.staysPromoted(unit);
      case 'demote':
        return unit.isPromoted && !this.staysPromoted(unit);
    }
  }

  /** It runs on its node already, and goes on running. */
  stays(unit: Unit): boolean {
    return this.isSettled(unit) && !this.restarts.has(unit) && this.can(unit, 'start');
  }

  movesLive(unit: Unit): boolean {
    const { activities, assigned, migratingTo, blueprint } = unit;
    if (!blueprint.traits.allowMigrate && !migratingTo) return false;
    if (!unit.managed || unit.failed || unit.recovery || this.cold.has(unit) || !this.can(unit, 'start'))
      return false;
    if (migratingTo) return assigned === migratingTo && activities.length === 2;
    const [only] = activities;
    return activities.length === 1 && only!.host !== assigned && !only!.pending && !only!.host.unclean;
  }

  /** It is active where it cannot be stopped. */
  isStuck(unit: Unit): boolean {
    if (isCutOff(unit)) return true;
    return (
      this.noStop.size > 0 && this.noStop.has(unit) && unit.activities.some(({ host }) => !host.getsFenced)
    );
  }

  private isSettled(unit: Unit): boolean {
    const { activities, assigned, recovery, blueprint } = unit;
    if (recovery === 'restart' || !assigned) return false;
    if (activities.length === 1) return activities[0]!.host === assigned && !assigned.getsFenced;
    return (
      blueprint.traits.multipleActive === 'stop_unexpected' && !unit.migratingTo && unit.isActiveOn(assigned)
    );
  }

  private staysPromoted(unit: Unit): boolean {
    const isUndisturbed = unit.recovery === undefined && !this.promotesAgain.has(unit);
    return unit.isPromoted && isUndisturbed && this.stays(unit) && this.can(unit, 'promote');
  }

  lacksQuorum({ blueprint, isActive }: Unit): boolean {
    if (this.hasQuorum || blueprint.traits.requires === 'nothing') return false;
    const { noQuorum } = this.scene.policy;
    return !isActive || !(noQuorum === 'freeze' || (noQuorum === 'demote' && blueprint.cloning?.promotable));
  }

  private mayPromote(unit: Unit): boolean {
    const needsQuorum = unit.blueprint.traits.requires !== 'nothing';
    const isFrozen = this.scene.policy.noQuorum === 'freeze' && unit.isPromoted;
    return !this.noPromotion.has(unit) && (this.hasQuorum || !needsQuorum || isFrozen);
  }

  private awaitsProbe(unit: Unit): boolean {
    const isUnprobed = ({ name, node }: Host): boolean =>
      !node.status!.probed && !this.scene.historyOf(unit).some((history) => history.node === name);
    return !unit.isActive && this.joining.some(isUnprobed);
  }
}

/** It is active on a node where nothing can be stopped. */
export function isCutOff({ activities }: Unit): boolean {
  for (const { host } of activities) if (!canStopOn(host)) return true;
  return false;
}

export function canStopOn(host: Host): boolean {
  return host.getsFenced || (host.online && !host.pending);
}
