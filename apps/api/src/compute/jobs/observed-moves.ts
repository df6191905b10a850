import { changedPlaces, type Simulation } from '@berth/engine';
import type { Move } from '@berth/model';
import { difference } from 'es-toolkit';

const reason = { code: 'observed', message: 'It was there when the cluster was read again.' } as const;

/** What is on another node than at the read before. Neither read tells how it got there, or why. */
export function observedMoves(before: Simulation, after: Simulation): Move[] {
  const places = before.placement();
  return Object.entries(changedPlaces(places, after.placement())).flatMap(([resource, { nodes }]) => {
    const earlier = places[resource]?.nodes ?? [];
    const arrivals = difference(nodes, earlier);
    return difference(earlier, nodes)
      .slice(0, arrivals.length)
      .map((from, index): Move => ({ resource, from, to: arrivals[index]!, action: 'observed', reason }));
  });
}
