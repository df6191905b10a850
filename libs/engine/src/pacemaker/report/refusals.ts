import type { Reason } from '@berth/model';
import * as because from '../reasons';
import type { Run } from '../run';
import type { Host } from '../state/host';
import type { Unit } from '../state/unit';
import { ABSENT } from '../table';
import { judgeOn } from './spokesmen';

/** Why a primitive cannot run on a node. Empty if it can. */
export function refusalsOn(run: Run, unit: Unit, host: Host): Reason[] {
  if (!host.available && unit.assigned !== host) return [because.unavailable(host)];
  const score = unit.table[host.index]!;
  const obstacle = run.prospects.obstacle(unit);
  if (unit.assigned === host) return obstacle ? [obstacle(host)] : [];
  if (unit.block) return [unit.block(host)];
  if (!unit.managed) {
    const lacksFenceDevice = unit.blueprint.traits.managed && !unit.isActive;
    return [lacksFenceDevice ? because.noFenceDevice(host) : because.unmanaged(host)];
  }
  if (run.policy.stopAll) return [because.stopAll(host)];
  if (score === ABSENT) return [because.optIn(host)];
  if (score >= 0) return obstacle ? [obstacle(host)] : [];
  const losses = (unit.ledger ?? []).filter((entry) => entry.host === host && entry.value < 0);
  const bans = losses.filter(({ value }) => value === score);
  return (bans.length > 0 ? bans : losses).map(({ why }) => why(host));
}

/** Why it cannot run on each node. */
export function refusalsOf(run: Run, units: Unit[]): Reason[][] {
  return run.hosts.map((host) => refusalsOn(run, judgeOn(units, host), host));
}
