import { randomUUID } from 'node:crypto';
import { simulate, type Simulation } from '@berth/engine';
import { Refusal, type Cluster } from '@berth/model';
import { slicesOf } from '../../workers/sliced-json';

/** A cluster on its way to a worker. Each worker keeps the last one compiled, so the key alone often does. */
export interface Shipment {
  key: string;
  slices?: string[];
}

const NOT_AT_HAND = 'not-at-hand';

// On the main thread.

const keys = new WeakMap<Cluster, string>();

export function noteKept(cluster: Cluster, key: string): void {
  keys.set(cluster, key);
}

export async function ship<Output>(
  cluster: Cluster,
  send: (shipment: Shipment) => Promise<Output>,
): Promise<Output> {
  const key = keys.get(cluster) ?? randomUUID();
  try {
    if (keys.has(cluster)) return await send({ key });
  } catch (error) {
    if (!(error instanceof Refusal && error.code === NOT_AT_HAND)) throw error;
  }
  const slices = await slicesOf(cluster);
  noteKept(cluster, key);
  return send({ key, slices });
}

// In a worker.

let kept: { key: string; simulation: Simulation } | undefined;

export function keep(simulation: Simulation, key: string = randomUUID()): string {
  kept = { key, simulation };
  return key;
}

export function receive({ key, slices }: Shipment, now: Date): Simulation {
  const known = kept?.key === key ? kept.simulation : undefined;
  if (known?.holdsAt(now)) return known;
  if (!known && !slices) throw new Refusal(NOT_AT_HAND, 'This worker has another cluster.');
  // The old one goes first, so that the two are never in memory together.
  kept = undefined;
  const simulation = simulate(known?.cluster ?? (JSON.parse(slices!.splice(0).join('')) as Cluster), now);
  keep(simulation, key);
  return simulation;
}
