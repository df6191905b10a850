import type { Simulation } from '@berth/engine';
import { Refusal } from '@berth/model';
import { planCapacity, smallestOf } from '../capacity/capacity';
import type { Context } from '../context';
import { membersOf, POOL_ATTRIBUTE } from './pools';
import type { Growth, NodePool, StandbySettings } from './schema';
import { maximumOf } from './standby';

export interface GrowthQuestion {
  pool: NodePool;
  settings: StandbySettings;
  failures?: number;
  warningLevel?: number;
}

/** The capacity that a cluster needs, in nodes that are like a pool's smallest and that join that pool. */
export function findGrowth(simulation: Simulation, question: GrowthQuestion, context: Context): Growth {
  const { pool, settings, failures, warningLevel } = question;
  const members = membersOf(pool, simulation.cluster);
  const model = smallestOf(members);
  if (!model)
    throw new Refusal('empty-pool', `Pool ${pool.name} has no node to model further ones on. Add one to it.`);
  const labels = {
    prefix: `${pool.name.replaceAll(/[._]/g, '-')}-new`,
    attributes: { [POOL_ATTRIBUTE]: pool.name },
  };
  const capacity = planCapacity(simulation, { failures, warningLevel, like: model.name, labels }, context);
  const added = capacity.add ?? 0;
  return { ...capacity, exceedsMaximum: added > 0 && members.length + added > maximumOf(pool, settings) };
}
