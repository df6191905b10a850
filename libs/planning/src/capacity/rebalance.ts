import type { Simulation } from '@berth/engine';
import { orderBy, sortBy, sumBy } from 'es-toolkit';
import type { Context } from '../context';
import { gentlestMove } from '../guests/moves';
import { percentFull } from '../guests/room';
import { nodesIn } from '../nodes';
import { replay, type Instruction } from '../plan';
import type { SimulatedFailure } from '../resilience/scenario';

const MOST_RESOURCES_TRIED = 16;
const MOST_TARGETS_TRIED = 2;

/** Whether the nodes that a failure leaves would pass the level even if their load were spread evenly. */
export function isFullOverall({ scenario: { peak }, loads }: SimulatedFailure, level: number): boolean {
  if (!peak) return false;
  const meters = loads.flatMap((load) =>
    load.meters.filter(({ name, capacity }) => name === peak.meter && capacity),
  );
  return (
    100 * sumBy(meters, (meter) => meter[peak.basis] ?? 0) >
    level * sumBy(meters, ({ capacity }) => capacity!)
  );
}

/** A move off one of the `sources` that evens the load out, and that the manager leaves as it is. */
export function evenOut(
  state: Simulation,
  sources: readonly string[],
  context: Context,
): { move: Instruction; end: Simulation } | undefined {
  const before = fullnessOf(state);
  const online = nodesIn(state.cluster, 'online').map((node) => ({ node }));
  const targets = sortBy(online, [({ node }) => before.get(node)]).slice(0, MOST_TARGETS_TRIED);
  const troubles = state.standing().troubles.length;
  for (const source of sources) {
    for (const id of largestOn(state, source).slice(0, MOST_RESOURCES_TRIED)) {
      for (const { node } of targets.filter((target) => target.node !== source)) {
        const move = gentlestMove(state, id, node);
        const moved = replay(state, [move], context);
        if (!moved?.settles || moved.end.standing().troubles.length > troubles) continue;
        const after = fullnessOf(moved.end);
        const changed = [...after].filter(([name, percent]) => percent !== before.get(name));
        if (changed.length > 0 && changed.every(([, percent]) => percent < before.get(source)!))
          return { move, end: moved.end };
      }
    }
  }
  return undefined;
}

function fullnessOf(state: Simulation): Map<string, number> {
  return new Map(state.loads().map((load) => [load.node, percentFull(load)]));
}

function largestOn(state: Simulation, node: string): string[] {
  const places = state.placement();
  const there = state.cluster.resources.filter(({ id }) => {
    const place = places[id];
    return place?.state === 'running' && place.nodes.length === 1 && place.nodes[0] === node;
  });
  return orderBy(there, [(resource) => ('memory' in resource ? (resource.memory ?? 0) : 0)], ['desc']).map(
    ({ id }) => id,
  );
}
