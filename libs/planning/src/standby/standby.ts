import type { Simulation } from '@berth/engine';
import { difference } from 'es-toolkit';
import { allocatable, leftFreeIn, MiB, reserveIn, type Size } from './amounts';
import { membersOf } from './pools';
import type { Amounts, NodePool, PoolStandby, StandbySettings } from './schema';

const LEAST_MILLICORES = 10;
const LEAST_MIB = 10;

/** Each pool's standby count and the reserves of a holder, as Deckhouse computes them. */
export function standbyOf(
  simulation: Simulation,
  pools: readonly NodePool[],
  settings: StandbySettings,
): PoolStandby[] {
  const idle = new Set(simulation.loads().flatMap(({ node, running }) => (running === 0 ? [node] : [])));
  const reserve = reserveIn(settings);
  return pools.map((pool) => {
    const nodes = membersOf(pool, simulation.cluster, pools);
    const ready = nodes.filter(({ state }) => state === 'online');
    const counts = {
      ready: ready.length,
      actual: ready.filter(({ name }) => idle.has(name)).length,
      maximum: maximumOf(pool, settings),
    };
    const sizes = nodes.map(allocatable);
    const leftFree = leftFreeIn(pool);
    const held = (key: keyof Size): number => {
      const known = sizes.flatMap((size) => size[key] ?? []);
      return (known.length > 0 ? Math.min(...known) : 0) - reserve[key] - leftFree[key];
    };
    const warning = (key: keyof Size, amount: keyof Amounts): string[] =>
      sizes.some((size) => size[key] !== undefined) && held(key) <= 0
        ? [
            `The smallest node has less than the ${pool.leftFree[amount]} of ${amount === 'cpu' ? 'CPU' : amount} to leave free beside the reserve, so a holder holds next to none.`,
          ]
        : [];
    return {
      name: pool.name,
      nodes: nodes.map(({ name }) => name),
      warnings: [...warning('millicores', 'cpu'), ...warning('bytes', 'memory')],
      ...countHolders(pool, counts),
      reserveCPU: `${Math.max(LEAST_MILLICORES, held('millicores'))}m`,
      reserveMemory: `${Math.max(LEAST_MIB, Math.floor(held('bytes') / MiB))}Mi`,
      taints: pool.taints,
      ...counts,
      unsized: nodes.filter((node) => !isKnown(allocatable(node))).map(({ name }) => name),
      missing: difference(
        pool.nodes,
        nodes.map(({ name }) => name),
      ),
    };
  });
}

const isKnown = ({ millicores, bytes }: Partial<Size>): boolean =>
  millicores !== undefined && bytes !== undefined;

export function maximumOf({ maxPerZone, zones }: NodePool, settings: StandbySettings): number {
  return maxPerZone * (zones.length || settings.zones.length || 1);
}

function countHolders(
  { elastic, standby, minPerZone, maxPerZone }: NodePool,
  { ready, actual, maximum }: Pick<PoolStandby, 'ready' | 'actual' | 'maximum'>,
): Pick<PoolStandby, 'standby' | 'why'> {
  if (!elastic) return { standby: 0, why: 'The pool is not elastic.' };
  if (!standby || parseInt(String(standby), 10) === 0) return { standby: 0, why: 'No standby is set.' };
  if (minPerZone === maxPerZone) return { standby: 0, why: 'The pool has a fixed size.' };

  const isCount = typeof standby === 'number';
  const wanted = isCount ? standby : Math.floor((parseInt(standby, 10) * maximum) / 100);
  const excess = Math.max(0, ready + wanted - actual - maximum);
  const why = [
    isCount ? `${wanted} wanted` : `${standby} of ${maximum} is ${wanted}`,
    ...(excess > 0 ? [`less ${excess} that would exceed the maximum of ${maximum}`] : []),
    ...(wanted - excess < 1 ? ['but never fewer than 1'] : []),
  ];
  return { standby: Math.max(1, wanted - excess), why: `${why.join(', ')}.` };
}
