import { INFINITY } from '@berth/model';
import type { Link } from '../config/blueprint';
import type { Scene } from '../state/scene';
import type { Unit } from '../state/unit';

/** The demand of the unassigned primitives that must run on the same node as this one. */
export function packDemand(scene: Scene, start: Unit): number[] {
  const { leaders, followers, definition } = start.blueprint;
  if (start.packDemand) return start.packDemand;
  if (!start.parent && leaders.length === 0 && followers.length === 0) return definition.demand;

  const { pack, isFixed } = packOf(scene, start);
  const demand = scene.config.dimensions.map(() => 0);
  for (const unit of pack) {
    const { kind } = unit.blueprint;
    if (isFixed) unit.packDemand = demand;
    if (kind === 'group' || unit.stage === 'assigned' || (kind === 'clone' && unit === start.top)) continue;
    if (kind === 'primitive') addDemand(demand, unit, 1);
    else for (const member of unit.children[0]!.primitives) addDemand(demand, member, 1);
  }
  return demand;
}

/** Takes a primitive that has had its turn out of the demand that its pack shares. */
export function leavePack(unit: Unit): void {
  if (unit.packDemand) addDemand(unit.packDemand, unit, -1);
}

function addDemand(total: number[], { blueprint }: Unit, sign: 1 | -1): void {
  const { demand } = blueprint.definition;
  for (let i = 0; i < demand.length; i++) total[i]! += sign * demand[i]!;
}

/** Without clones and roles, a pack is fixed: the same from each of its members, throughout the run. */
function packOf(scene: Scene, start: Unit): { pack: Unit[]; isFixed: boolean } {
  const pack: Unit[] = [];
  let isFixed = true;
  const reach = (unit: Unit): void => {
    if (!unit.visiting) pack.push(unit);
    unit.visiting = true;
  };
  const binds = ({ score, follower, followerRole, leader, leaderRole }: Link): boolean => {
    if (score !== INFINITY) return false;
    if (followerRole || leaderRole) isFixed = false;
    return (
      (!followerRole || followerRole === scene.unit(follower).nextRole) &&
      (!leaderRole || leaderRole === scene.unit(leader).nextRole)
    );
  };

  reach(start);
  for (const unit of pack) {
    const { kind, cloning, leaders, followers } = unit.blueprint;
    if (cloning) isFixed = false;
    if (kind === 'group') unit.children.forEach(reach);
    if (unit.parent?.blueprint.kind === 'group') reach(unit.parent);
    for (const link of leaders) if (binds(link)) reach(scene.unit(link.leader));
    for (const link of followers) {
      if (binds(link) && (kind !== 'clone' || link.follower.kind === 'clone'))
        reach(scene.unit(link.follower));
    }
  }
  for (const unit of pack) unit.visiting = false;
  return { pack, isFixed };
}
