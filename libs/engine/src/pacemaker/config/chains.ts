import { INFINITY } from '@berth/model';
import { inDependencyOrder, type Vertex } from '../graph';
import type { Blueprint, Link } from './blueprint';

/** The resource whose scores a follower takes as its leader's wishes. */
export function wishingLeader({ leader }: Link): Blueprint {
  return leader.kind === 'group' ? leader.children[0]! : leader;
}

/** The followers from which every link upwards says "on the same node" and none loops, each after its leaders. */
export function chainedFollowers(blueprints: Blueprint[]): Blueprint[] {
  const isBinding = ({ score, attribute }: Link): boolean => score === INFINITY && attribute === undefined;
  const vertices = new Map<Blueprint, Vertex<Blueprint>>();
  for (const item of blueprints) {
    const { leaders, instance } = item;
    if (leaders.length > 0 && instance === undefined && leaders.every(isBinding))
      vertices.set(item, { item, after: [] });
  }
  for (const [{ leaders }, { after }] of vertices) {
    for (const link of leaders) {
      const vertex = vertices.get(wishingLeader(link));
      if (vertex) after.push(vertex);
    }
  }
  const chained = new Set<Blueprint>();
  const isChained = (leader: Blueprint): boolean => leader.leaders.length === 0 || chained.has(leader);
  for (const follower of inDependencyOrder([...vertices.values()])) {
    if (follower.leaders.every((link) => isChained(wishingLeader(link)))) chained.add(follower);
  }
  return [...chained];
}
