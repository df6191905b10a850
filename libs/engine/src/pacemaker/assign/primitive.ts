import { INFINITY } from '@berth/model';
import type { Link } from '../config/blueprint';
import { sortLinks } from '../config/link-lists';
import * as because from '../reasons';
import type { Host } from '../state/host';
import type { Scene } from '../state/scene';
import type { Unit } from '../state/unit';
import { isInfluential, WALKS, type Absorber } from './absorb';
import { applyCapacity } from './capacity';
import { follow } from './follow';
import { leavePack } from './pack';
import { chooseHost } from './rank';

/** An assignment under way. It yields each resource that must be assigned before it can go on. */
export type Assignment = Generator<Unit, void, void>;

/** Assigns a primitive, or the members of a group in order. */
export function* assignMembers(scene: Scene, absorber: Absorber, unit: Unit, preferred?: Host): Assignment {
  if (unit.stage !== 'waiting') return;
  unit.stage = 'assigning';
  if (unit.blueprint.kind === 'group') {
    for (const member of unit.children) yield* assignMembers(scene, absorber, member, preferred);
    unit.stage = 'assigned';
    return;
  }
  const leaders = leadersOf(unit);
  for (const hard of [true, false]) {
    for (const link of leaders) {
      if (isHard(link) !== hard) continue;
      yield scene.unit(link.leader);
      follow(scene, unit, link);
    }
    if (unit.blueprint.followers.length === 0 || isForegone(scene, unit, leaders)) continue;
    for (const link of unit.blueprint.followers) {
      if (isHard(link) !== hard || !isInfluential(scene, link)) continue;
      absorber.absorb(unit.table, link, WALKS.intoPrimitive, unit.ledger);
    }
  }
  decide(scene, unit, preferred);
}

/**
 * With one node left, wishes change only the scores, not the choice. Unless something will read those,
 * skipping them keeps a long chain linear.
 */
function isForegone(scene: Scene, { table, ledger, blueprint }: Unit, leaders: Link[]): boolean {
  if (scene.needsAllScores || ledger || blueprint.cloning || leaders.length === 0) return false;
  let open: Host | undefined;
  for (const host of scene.hosts) {
    if (!host.available || table[host.index]! <= -INFINITY) continue;
    if (open) return false;
    open = host;
  }
  const isLastReader = leaders.every(({ leader }) => scene.unit(leader).stage === 'assigned');
  const skips = open !== undefined && table[open.index]! >= 0 && isLastReader;
  scene.skippedScores ||= skips;
  return skips;
}

function isHard({ score }: Link): boolean {
  return Math.abs(score) === INFINITY;
}

/** An unmanaged member stays where it is, so those behind it must follow the group's leaders themselves. */
function leadersOf(unit: Unit): Link[] {
  const { parent, blueprint } = unit;
  if (parent?.blueprint.kind !== 'group') return blueprint.leaders;
  if (parent.children.find((member) => member === unit || !member.managed) === unit) return blueprint.leaders;
  const inherited = [...parent.blueprint.ownLeaders, ...(parent.parent?.blueprint.ownLeaders ?? [])];
  return sortLinks(
    [...blueprint.leaders.toReversed(), ...inherited.filter(({ score }) => score === INFINITY)],
    'leader',
  );
}

/** Gives a primitive its node, once its table holds all that its links add. */
export function decide(scene: Scene, unit: Unit, preferred?: Host): void {
  const { policy, cluster, config } = scene;
  if (unit.nextRole === 'Stopped') unit.ban(scene.hosts, because.stopped);
  else if (unit.nextRole && !unit.isActive && !cluster.quorate && policy.noQuorum === 'freeze')
    unit.nextRole = 'Stopped';
  if (unit.ledger) unit.reportedEntries = unit.ledger.length;
  if (policy.fencing && !config.hasFenceDevice) unit.managed = false;

  let host: Host | undefined;
  if (!unit.managed) {
    host = unit.current;
    unit.nextRole = unit.isPromoted
      ? 'Promoted'
      : unit.blueprint.cloning?.promotable
        ? 'Unpromoted'
        : undefined;
  } else if (!policy.stopAll) {
    const roomiest = policy.strategy === 'default' ? undefined : applyCapacity(scene, unit);
    host = chooseHost(scene, unit, preferred ?? roomiest);
  }
  unit.stage = 'assigned';
  unit.assigned = host;
  leavePack(unit);
  if (host) {
    unit.assignedScore = unit.managed ? unit.table[host.index]! : 0;
    occupy(scene, unit, host, 1);
  } else unit.nextRole = 'Stopped';
}

export function occupy({ leastFree }: Scene, { blueprint }: Unit, host: Host, sign: 1 | -1): void {
  const { demand } = blueprint.definition;
  host.load += sign;
  for (let i = 0; i < demand.length; i++) {
    host.free[i]! -= sign * demand[i]!;
    if (host.available) leastFree[i] = Math.min(leastFree[i]!, host.free[i]!);
  }
}
