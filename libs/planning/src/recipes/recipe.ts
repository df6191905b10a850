import { objectToWrite, type Simulation } from '@berth/engine';
import { Refusal, type ProxmoxCluster } from '@berth/model';
import { settle, type Context } from '../context';
import { toPlan } from '../plan';
import { fill } from './fill';
import type { Recipe, RecipeResult } from './schema';
import { keepApart, spread, type Written } from './separations';

/** Says what Proxmox has no rule for in rules that it accepts, and tries them on the cluster. */
export function followRecipe(simulation: Simulation, recipe: Recipe, context: Context): RecipeResult {
  const settled = settle(simulation, context);
  const { cluster } = settled;
  if (cluster.manager !== 'proxmox') {
    throw new Refusal(
      'wrong-manager',
      'Recipes are for Proxmox. Pacemaker says the same with sets, tags and scores.',
    );
  }
  const { notes, ...instruction } = write(cluster, recipe);
  const { outcome } = settled.step(instruction.changes, { now: context.now });
  const objection = objectToWrite(settled, [instruction], [outcome]);
  return { ...toPlan([instruction]), notes, moves: outcome.moves, ...(objection && { objection }) };
}

function write(cluster: ProxmoxCluster, recipe: Recipe): Written {
  switch (recipe.recipe) {
    case 'spread':
      return spread(cluster, recipe);
    case 'keep-apart':
      return keepApart(cluster, recipe);
    case 'fill':
      return fill(cluster, recipe);
  }
}
