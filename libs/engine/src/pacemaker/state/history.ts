import { INFINITY, type OperationResult, type ResourceHistory } from '@berth/model';
import * as because from '../reasons';
import type { ClusterState } from './cluster-state';
import { FailCounts } from './fail-counts';
import type { Host } from './host';
import type { OnFail } from './on-fail';
import { inOrder, isFoundStopped, OperationReplay } from './operations';
import type { Resource } from './resource';

/** Reads where everything is active and what has failed. The fail counts are applied with the scores. */
export function readHistory(state: ClusterState): FailCounts {
  const { hosts, properties, cluster } = state;
  if (!cluster.quorate && properties.noQuorum === 'fence')
    for (const host of hosts) host.unclean ||= host.online;
  const failCounts = new FailCounts(state);
  new HistoryReader(state, failCounts).readAll();
  for (const resource of state.resources) {
    if (resource.migratingTo) arrive(state, resource);
    if (resource.activities.length > 1 && resource.spec.kind === 'primitive')
      handleMultipleActive(state, resource);
  }
  return failCounts;
}

/** While it migrates, it is active on both nodes. */
function arrive(state: ClusterState, resource: Resource): void {
  const host = resource.migratingTo!;
  if (resource.isActiveOn(host)) return;
  const history = state.historyOf(resource).find(({ node }) => node === host.name) ?? {
    node: host.name,
    operations: [],
  };
  resource.addActivity({ host, promoted: false, history, pending: true });
}

function handleMultipleActive(state: ClusterState, resource: Resource): void {
  const { requires, multipleActive } = resource.spec.options;
  if (requires === 'quorum' || requires === 'nothing') {
    const isClean = ({ host }: Resource['activities'][number]): number =>
      Number(host.online && !host.unclean);
    resource.activities.sort((a, b) => isClean(b) - isClean(a));
  }
  if (!resource.managed) return;
  if (multipleActive === 'stop_only') resource.ban(state.hosts, because.activeTwice);
  if (multipleActive !== 'block') return;
  const { parent } = resource;
  const blocksGroup = parent?.spec.kind === 'group' && parent.spec.options.multipleActive === 'block';
  for (const member of blocksGroup ? parent.children : [resource]) member.setBlock(because.activeTwice);
}

/** Finds out from the nodes' history where everything is active, and what has failed. */
class HistoryReader {
  private readonly readable: Host[];

  constructor(
    private readonly state: ClusterState,
    private readonly failCounts: FailCounts,
  ) {
    this.readable = state.hosts
      .filter((host) => this.isReadable(host))
      .sort((a, b) => a.node.status!.rank - b.node.status!.rank);
  }

  readAll(): void {
    for (const root of this.state.roots) {
      if (root.spec.kind === 'clone') this.readClone(root);
      else if (root.spec.kind === 'group') for (const member of root.children) this.readPrimitive(member);
      else this.readPrimitive(root);
    }
    for (const host of this.readable) {
      for (const orphan of host.node.status!.orphans ?? [])
        this.readOrphan(orphan.id, undefined, host, orphan);
    }
  }

  private isReadable({ node, online }: Host): boolean {
    return (
      node.status !== null && (online || this.state.properties.fencing || this.state.properties.shutdownLock)
    );
  }

  private readPrimitive(resource: Resource): void {
    for (const history of this.state.historyOf(resource)) {
      if (isFoundStopped(history)) continue;
      const host = this.state.hostNamed(history.node);
      if (host && this.isReadable(host)) this.read(resource, host, history);
    }
  }

  private readClone(clone: Resource): void {
    const { unique, promotable } = clone.spec.cloning!;
    const instances = clone.children.map((instance) => instance.primitives);
    for (const host of this.readable) {
      for (const [member, model] of instances[0]!.entries()) {
        const records = this.state.historyOf(model).filter(({ node }) => node === host.name);
        for (const history of records) {
          const resource =
            instances[unique ? (history.instance ?? -1) : anonymousOwner(clone, member, host)]?.[member];
          if (resource) this.read(resource, host, history);
          else this.readOrphan(model.spec.name, model, host, history);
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

  private readOrphan(id: string, model: Resource | undefined, host: Host, history: ResourceHistory): void {
    const { properties, orphans } = this.state;
    const { role, onFail } = new OperationReplay(this.state, this.failCounts, undefined, host, history);
    if (role === 'stopped') return;
    const isHeld = properties.maintenance || host.inMaintenance || onFail === 'block';
    const managed = !isHeld && (model ? model.spec.options.managed : properties.stopOrphans);
    if (managed && (!host.online || onFail === 'fence')) host.unclean = true;
    orphans.push({
      id,
      position: model?.spec.definition.position,
      host,
      history,
      promoted: role === 'promoted',
      managed,
    });
  }

  private read(resource: Resource, host: Host, history: ResourceHistory): void {
    const replay = new OperationReplay(this.state, this.failCounts, resource, host, history);
    const promotable = resource.spec.cloning?.promotable === true;
    if (promotable && replay.probed) resource.probedOn = [...resource.probedOn, host];
    const hasLeft = replay.departure !== undefined && this.followMigration(resource, history, replay);
    if (hasLeft) this.state.departures.push({ position: resource.spec.definition.position, history });
    if (replay.failedDeparture) this.suspectTarget(resource, replay.failedDeparture);
    const isActive = replay.role !== 'stopped' && !hasLeft;
    if (isActive && !host.online && !host.inMaintenance && resource.managed) host.unclean = true;
    if (replay.onFail && !host.unclean) this.applyOnFail(resource, host, replay.onFail, isActive);
    if (!isActive) return;

    if (!resource.isActiveOn(host)) {
      resource.addActivity({
        host,
        promoted: promotable && replay.role === 'promoted',
        history,
        pending: replay.pending,
      });
    }
    if (history.agent || replay.outdated === 'restart') resource.recovery = 'restart';
    if (replay.outdated === 'reload') resource.needsReload = true;
    if (host.inMaintenance) resource.managed = false;
    if (!resource.managed) resource.addScore(host, INFINITY, because.unmanagedHere);
  }

  /** Whether the migration has finished. */
  private followMigration(
    resource: Resource,
    { instance }: ResourceHistory,
    { departure }: OperationReplay,
  ): boolean {
    const target = this.state.hostNamed(departure!.target);
    const there = this.state
      .historyOf(resource)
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
      resource.failed = true;
      resource.recovery = 'restart';
    } else {
      resource.migratingTo = target;
    }
    return false;
  }

  /** After a failed migrate_to it may be active on the target, unless that is known to have recorded something since. */
  private suspectTarget(resource: Resource, { target: name, at = Infinity }: OperationResult): void {
    const host = this.state.hostNamed(name);
    const history = this.state.historyOf(resource).find(({ node }) => node === name);
    const isOlder = (result: OperationResult): boolean => result.name === 'monitor' && (result.at ?? 0) <= at;
    if (!host?.online || !history?.operations.every(isOlder) || resource.isActiveOn(host)) return;
    resource.addActivity({ host, promoted: false, history, pending: false });
    resource.recovery = 'restart';
  }

  private applyOnFail(resource: Resource, host: Host, onFail: OnFail, isActive: boolean): void {
    const why = because.onFail(onFail);
    if (onFail === 'fence') host.unclean = true;
    if (onFail === 'standby') host.standby = true;
    if (onFail === 'migrate') resource.ban([host], why);
    if (onFail === 'block') resource.setBlock(why);
    if (onFail === 'stop') resource.nextRole = 'Stopped';
    const { container } = resource.spec;
    if (onFail === 'restart-container' && container) this.state.resource(container).recovery = 'restart';
    if (!isActive) return;
    resource.failed = true;
    if (onFail === 'demote') resource.recovery ??= 'demote';
    else if (onFail !== 'block') resource.recovery = 'restart';
  }
}

/** The number of the instance that takes up a member's history on a node, or -1. */
function anonymousOwner({ children }: Resource, member: number, host: Host): number {
  const here = children.findIndex((instance) => instance.isActiveOn(host));
  if (here < 0) return children.findIndex((instance) => !instance.isActive && !instance.block);
  return children[here]!.primitives[member]!.isActive ? -1 : here;
}
