import { compareText } from '@berth/model';
import { groupBy } from 'es-toolkit';

export type Priorities = Record<string, number>;

/** The nodes of each priority, highest first. */
export function tiersOf(nodes: Priorities): string[][] {
  return Object.entries(groupBy(Object.keys(nodes), (name) => nodes[name]!))
    .sort(([a], [b]) => Number(b) - Number(a))
    .map(([, names]) => names.sort(compareText));
}

/** Moves a node half a rank: out of a tie, or else into a tie with its neighbours. Priorities then count from 0. */
export function shift(nodes: Priorities, name: string, direction: 'up' | 'down'): Priorities {
  const tiers = tiersOf(nodes);
  const at = tiers.findIndex((tier) => tier.includes(name));
  const peers = tiers[at]!.filter((other) => other !== name);
  const neighbour = tiers[direction === 'up' ? at - 1 : at + 1];
  if (peers.length > 0) {
    tiers.splice(at, 1, ...(direction === 'up' ? [[name], peers] : [peers, [name]]));
  } else if (neighbour) {
    neighbour.push(name);
    tiers.splice(at, 1);
  } else return nodes;
  const ranks = new Map(tiers.flatMap((tier, index) => tier.map((node) => [node, tiers.length - 1 - index])));
  return Object.fromEntries(Object.keys(nodes).map((node) => [node, ranks.get(node)!]));
}

/** A new node ties with the last ones. */
export function withNode(nodes: Priorities, name: string): Priorities {
  const priorities = Object.values(nodes);
  return { ...nodes, [name]: priorities.length > 0 ? Math.min(...priorities) : 0 };
}
