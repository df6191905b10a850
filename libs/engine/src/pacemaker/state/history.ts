import { INFINITY, type OperationResult, type ResourceHistory } from '@berth/model';
import * as because from '../reasons';
import type { FailCounts } from './fail-counts';
import type { Host } from './host';
import type { Reaction } from './reactions';
import { inOrder, Replay } from './replay';
import type { Scene } from './scene';
import type { Unit } from './unit';

/** Finds out from the nodes' history where everything is active, and what has failed. */
export class HistoryReader {
  private readonly readable: Host[];

  constructor(
    private readonly scene: Scene,
    private readonly failCounts: FailCounts,
  ) {
    this.readable = scene.hosts
      .filter((host) => this.isReadable(host))
      .sort((a, b) => a.node.status!.rank - b.node.status!.rank);
  }

  readAll(): void {
    for (const root of this.scene.roots) {
      if (root.blueprint.kind === 'clone') this.readClone(root);
      else if (root.blueprint.kind === 'group')
        for (const member of root.children) this.readPrimitive(member);
      else this.readPrimitive(root);
    }
    for (const host of this.readable) {
      for (const orphan of host.node.status!.orphans ?? [])
        this.readStray(orphan.id, undefined, host, orphan);
    }
  }

  private isReadable({ node, online }: Host): boolean {
    return node.status !== null && (online || this.scene.policy.fencing || this.scene.policy.shutdownLock);
  }

  private readPrimitive(unit: Unit): void {
    for (const history of this.scene.historyOf(unit)) {
      const host = this.scene.hostNamed(history.node);
      if (host && this.isReadable(host)) this.read(unit, host, history);
    }
  }

  private readClone(clone: Unit): void {
    const { unique, promotable } = clone.blueprint.cloning!;
    const instances = clone.children.map((instance) => instance.primitives);
    for (const host of this.readable) {
      for (const [member, model] of instances[0]!.entries()) {
        const records = this.scene.historyOf(model).filter(({ node }) => node === host.name);
        for (const history of records) {
          const unit =
            instances[unique ? (history.instance ?? -1) : anonymousOwner(clone, member, host)]?.[member];
          if (unit) this.read(unit, host, history);
          else this.readStray(model.blueprint.name, model, host, history);
        }
        if (promotable && (records.length > 0 || host.node.status!.probed))
          clone.probedOn = [...clone.probedOn, host];
        if (!promotable || !host.node.status!.probed || (!unique && records.length > 0)) continue;
        for (const members of unique ? instances : [instances[anonymousOwner(clone, member, host)]]) {
          if (members) members[member]!.probedOn = [...members[member]!.probedOn, host];
        }
      }
    }
  }

  private readStray(id: string, model: Unit | undefined, host: Host, history: ResourceHistory): void {
    const { policy, strays } = this.scene;
    const { role, reaction } = new Replay(this.scene, this.failCounts, undefined, host, history);
    if (role === 'stopped') return;
    const isHeld = policy.maintenance || host.frozen || reaction === 'block';
    const managed = !isHeld && (model ? model.blueprint.traits.managed : policy.stopOrphans);
    if (managed && (!host.online || reaction === 'fence')) host.unclean = true;
    strays.push({
      id,
      position: model?.blueprint.definition.position,
      host,
      history,
      promoted: role === 'promoted',
      managed,
    });
  }

  private read(unit: Unit, host: Host, history: ResourceHistory): void {
    const replay = new Replay(this.scene, this.failCounts, unit, host, history);
    const promotable = unit.blueprint.cloning?.promotable === true;
    if (promotable && replay.probed) unit.probedOn = [...unit.probedOn, host];
    const hasLeft = replay.departure !== undefined && this.followMigration(unit, history, replay);
    if (hasLeft) this.scene.departures.push({ position: unit.blueprint.definition.position, history });
    if (replay.failedDeparture) this.suspectTarget(unit, replay.failedDeparture);
    const isActive = replay.role !== 'stopped' && !hasLeft;
    if (isActive && !host.online && !host.frozen && unit.managed) host.unclean = true;
    if (replay.reaction && !host.unclean) this.react(unit, host, replay.reaction, isActive);
    if (!isActive) return;

    if (!unit.isActiveOn(host)) {
      unit.addActivity({
        host,
        promoted: promotable && replay.role === 'promoted',
        history,
        pending: replay.pending,
      });
    }
    if (history.agent || replay.outdated === 'restart') unit.recovery = 'restart';
    if (host.frozen) unit.managed = false;
    if (!unit.managed) unit.addScore(host, INFINITY, because.unmanagedHere);
  }

  /** Whether the migration has finished. */
  private followMigration(unit: Unit, { instance }: ResourceHistory, { departure }: Replay): boolean {
    const target = this.scene.hostNamed(departure!.target);
    const there = this.scene
      .historyOf(unit)
      .find((other) => other.node === target?.name && other.instance === instance);
    const results = inOrder(there?.operations ?? []);
    const arrival = results.findLast(
      ({ name, source }) => name === 'migrate_from' && source === departure!.source,
    );
    if (arrival?.status === 0 && arrival.code === 0) return true;

    const hasFailed = arrival !== undefined && arrival.status !== -1;
    const isSuperseded = results.some(
      ({ name, at = 0, status }) => status !== -1 && name !== 'monitor' && at > (departure!.at ?? Infinity),
    );
    if (hasFailed || isSuperseded || !target?.online) {
      unit.failed = true;
      unit.recovery = 'restart';
    } else {
      unit.migratingTo = target;
    }
    return false;
  }

  /** After a failed migrate_to it may be active on the target, unless that is known to have recorded something since. */
  private suspectTarget(unit: Unit, { target: name, at = Infinity }: OperationResult): void {
    const host = this.scene.hostNamed(name);
    const history = this.scene.historyOf(unit).find(({ node }) => node === name);
    const isOlder = (result: OperationResult): boolean => result.name === 'monitor' && (result.at ?? 0) <= at;
    if (!host?.online || !history?.operations.every(isOlder) || unit.isActiveOn(host)) return;
    unit.addActivity({ host, promoted: false, history, pending: false });
    unit.recovery = 'restart';
  }

  private react(unit: Unit, host: Host, reaction: Reaction, isActive: boolean): void {
    const why = because.reaction(reaction);
    if (reaction === 'fence') host.unclean = true;
    if (reaction === 'standby') host.standby = true;
    if (reaction === 'migrate') unit.ban([host], why);
    if (reaction === 'block') unit.setBlock(why);
    if (reaction === 'stop') unit.nextRole = 'Stopped';
    const { container } = unit.blueprint;
    if (reaction === 'restart-container' && container) this.scene.unit(container).recovery = 'restart';
    if (!isActive) return;
    unit.failed = true;
    if (reaction === 'demote') unit.recovery ??= 'demote';
    else if (reaction !== 'block') unit.recovery = 'restart';
  }
}

/** The number of the instance that takes up a member's history on a node, or -1. */
function anonymousOwner({ children }: Unit, member: number, host: Host): number {
  const here = children.findIndex((instance) => instance.isActiveOn(host));
  if (here < 0) return children.findIndex((instance) => !instance.isActive && !instance.block);
  return children[here]!.primitives[member]!.isActive ? -1 : here;
}
