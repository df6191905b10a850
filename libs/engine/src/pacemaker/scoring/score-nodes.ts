import { parseScore } from '@berth/model';
import type { Location } from '../config/locations';
import * as because from '../reasons';
import type { FailCounts } from '../state/fail-counts';
import type { Host } from '../state/host';
import type { Scene } from '../state/scene';
import type { Unit } from '../state/unit';
import { ABSENT, addScores } from '../table';
import { LocationScorer, spread } from './locations';
import { applyTickets } from './tickets';

/** Fills each resource's table with all that does not depend on where the others go. */
export function scoreNodes(scene: Scene, failCounts: FailCounts, locations: Location[]): void {
  applyHealth(scene);
  applyTickets(scene);
  if (scene.policy.shutdownLock) for (const unit of scene.units) applyShutdownLock(scene, unit);
  const scorer = new LocationScorer(scene);
  for (let i = locations.length - 1; i >= 0; i--) scorer.apply(locations[i]!);
  for (const unit of scene.units) applyStickiness(unit);
  failCounts.banPastThresholds();
  scorer.banUndiscovered();
}

function applyHealth({ policy: { health }, hosts, roots }: Scene): void {
  if (!health) return;
  const scoreOf = (value = ''): number =>
    value === 'red' || value === 'yellow' || value === 'green' ? health[value] : (parseScore(value) ?? 0);
  for (const host of hosts) {
    const score = host
      .attributeNames()
      .filter((name) => name.startsWith('#health'))
      .reduce((sum, name) => addScores(sum, scoreOf(host.attribute(name)?.toLowerCase())), health.base);
    for (const root of score === 0 ? [] : roots) {
      if (score > 0 || !root.blueprint.traits.allowUnhealthy) spread(root, host, score, because.health);
    }
  }
}

function applyShutdownLock(scene: Scene, unit: Unit): void {
  const lock = shutdownLockOf(scene, unit);
  if (lock)
    unit.ban(
      scene.hosts.filter((host) => host !== lock),
      because.shutdownLock(lock),
    );
}

/** The node that a resource waits for while that is shut down. */
export function shutdownLockOf(scene: Scene, unit: Unit): Host | undefined {
  const { kind, cloning, definition } = unit.blueprint;
  const { shutdownLock, shutdownLockLimit: limit } = scene.policy;
  if (!shutdownLock || kind !== 'primitive' || cloning || definition.agent?.class === 'stonith')
    return undefined;
  const { current, activities } = unit;
  if (current) return activities.length === 1 && current.leaving && !current.unclean ? current : undefined;
  const locked = scene
    .historyOf(unit)
    .find(
      ({ lockedAt }) => lockedAt && !(limit > 0 && scene.clock.hasReached((lockedAt + 1) * 1000 + limit)),
    );
  return scene.hostNamed(locked?.node);
}

function applyStickiness(unit: Unit): void {
  const { blueprint, activities, managed, table } = unit;
  const { stickiness } = blueprint.traits;
  if (stickiness <= 0 || !managed || activities.length !== 1 || blueprint.kind !== 'primitive') return;
  const { host } = activities[0]!;
  if (table[host.index] !== ABSENT) unit.addScore(host, stickiness, because.stickiness);
}
