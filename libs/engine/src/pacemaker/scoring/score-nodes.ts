import { parseScore } from '@berth/model';
import type { TicketConstraint } from '../config/config';
import type { ClusterProperties } from '../config/properties';
import { entry } from '../entry';
import * as because from '../reasons';
import { ABSENT, addScores } from '../score-table';
import type { ClusterState } from '../state/cluster-state';
import type { FailCounts } from '../state/fail-counts';
import type { Host } from '../state/host';
import type { Resource } from '../state/resource';
import { LocationScorer, spread } from './locations';

/** Fills each resource's table with all that does not depend on where the others go. */
export function scoreNodes(state: ClusterState, failCounts: FailCounts): void {
  applyHealth(state);
  applyTickets(state);
  if (state.properties.shutdownLock)
    for (const resource of state.resources) applyShutdownLock(state, resource);
  const scorer = new LocationScorer(state);
  for (const { index } of state.components) {
    const locations = state.config.locationsByComponent[index]!;
    for (let i = locations.length - 1; i >= 0; i--) scorer.apply(locations[i]!);
  }
  for (const resource of state.resources) applyStickiness(resource);
  failCounts.banPastThresholds();
  scorer.banUndiscovered();
}

export function healthOf({ health }: ClusterProperties, host: Host): number {
  if (!health) return 0;
  const scoreOf = (value = ''): number =>
    value === 'red' || value === 'yellow' || value === 'green' ? health[value] : (parseScore(value) ?? 0);
  return host
    .attributeNames()
    .filter((name) => name.startsWith('#health'))
    .reduce((sum, name) => addScores(sum, scoreOf(host.attribute(name)?.toLowerCase())), health.base);
}

function applyHealth({ properties, hosts, roots }: ClusterState): void {
  for (const host of hosts) {
    const score = healthOf(properties, host);
    for (const root of score === 0 ? [] : roots) {
      if (score > 0 || !root.spec.options.allowUnhealthy) spread(root, host, score, because.health);
    }
  }
}

function applyShutdownLock(state: ClusterState, resource: Resource): void {
  const lock = shutdownLockOf(state, resource);
  if (lock)
    resource.ban(
      state.hosts.filter((host) => host !== lock),
      because.shutdownLock(lock),
    );
}

/** The node that a resource waits for while that is shut down. */
export function shutdownLockOf(state: ClusterState, resource: Resource): Host | undefined {
  const { kind, cloning, definition } = resource.spec;
  const { shutdownLock, shutdownLockLimit: limit } = state.properties;
  if (!shutdownLock || kind !== 'primitive' || cloning || definition.agent?.class === 'stonith')
    return undefined;
  const { current, activities } = resource;
  if (current) return activities.length === 1 && current.leaving && !current.unclean ? current : undefined;
  const locked = state
    .historyOf(resource)
    .find(
      ({ lockedAt }) => lockedAt && !(limit > 0 && state.clock.hasReached((lockedAt + 1) * 1000 + limit)),
    );
  return state.hostNamed(locked?.node);
}

function applyStickiness(resource: Resource): void {
  const { spec, activities, managed, table } = resource;
  const { stickiness } = spec.options;
  if (stickiness <= 0 || !managed || activities.length !== 1 || spec.kind !== 'primitive') return;
  const { host } = activities[0]!;
  if (table[host.index] !== ABSENT) resource.addScore(host, stickiness, because.stickiness);
}

export function isGranted({ cluster }: ClusterState, { rule }: TicketConstraint): boolean {
  return entry(cluster.options.tickets, rule.ticket) === 'granted';
}

/** Takes resources away from a site that does not hold their ticket. */
export function applyTickets(state: ClusterState): void {
  for (const constraint of state.config.tickets) {
    if (isGranted(state, constraint) || !state.includes(constraint.target)) continue;
    const { rule, target, role } = constraint;
    const written = rule.lossPolicy ?? (role === 'Promoted' ? 'demote' : 'stop');
    const lossPolicy = written === 'fence' && !state.properties.fencing ? 'stop' : written;
    const isInStandby = entry(state.cluster.options.tickets, rule.ticket) === 'standby';
    const why = because.ticket(rule);

    for (const resource of state.resource(target).primitives) {
      if (isInStandby || !resource.isActive || (lossPolicy !== 'fence' && lossPolicy !== 'freeze')) {
        if (role !== 'Promoted' || lossPolicy === 'stop') resource.ban(state.hosts, why);
        continue;
      }
      const current = resource.isPromoted
        ? 'Promoted'
        : resource.spec.cloning?.promotable
          ? 'Unpromoted'
          : 'Started';
      if (role && role !== 'Started' && role !== current) continue;
      if (lossPolicy === 'freeze') resource.setBlock(why);
      else {
        resource.ban(state.hosts, why);
        for (const { host } of resource.activities) host.unclean = true;
      }
    }
  }
}
