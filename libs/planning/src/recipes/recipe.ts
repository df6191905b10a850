import { objectToWrite, type Simulation } from '@berth/engine';
import { listOf, Refusal, unknown, type Objection, type ProxmoxCluster } from '@berth/model';
import { difference, intersection } from 'es-toolkit';
import { settle, type Context } from '../context';
import { exposedGuests } from '../guests/exposure';
import { strictRules } from '../guests/strict-rules';
import { toPlan } from '../plan';
import { brokenRuleIds } from '../troubles';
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
  const { notes, ...instruction } = write(settled, cluster, recipe, context);
  const { outcome, next } = settled.step(instruction.changes, { now: context.now });
  const objection = objectToWrite(settled, [instruction], [outcome]) ?? breakage(settled, next);
  return { ...toPlan([instruction]), notes, moves: outcome.moves, ...(objection && { objection }) };
}

function write(settled: Simulation, cluster: ProxmoxCluster, recipe: Recipe, context: Context): Written {
  switch (recipe.recipe) {
    case 'spread':
      return spread(cluster, recipe);
    case 'keep-apart':
      return keepApart(cluster, recipe);
    case 'confine':
      return confine(settled, recipe.resources, context);
    case 'fill':
      return fill(cluster, recipe);
  }
}

function confine(settled: Simulation, guests: string[], context: Context): Written {
  const known = settled.placement();
  for (const id of guests) if (!Object.hasOwn(known, id)) throw unknown('resource', id);
  const exposed = intersection(guests, exposedGuests(settled));
  if (exposed.length === 0) {
    throw new Refusal('no-rule-needed', `Berth knows of no node that ${listOf(guests)} must be kept off.`);
  }
  const { uncovered, ...instruction } = strictRules(settled, exposed, context);
  const refusal = `The manager accepts no strict rule for ${listOf(uncovered)} beside the other rules.`;
  if (instruction.changes.length === 0) throw new Refusal('rule-conflict', refusal);
  return { ...instruction, notes: uncovered.length > 0 ? [refusal] : [] };
}

/** The manager accepts rules that it then cannot make hold, and says nothing. */
function breakage(before: Simulation, after: Simulation): Objection | undefined {
  const broken = difference(brokenRuleIds(after), brokenRuleIds(before));
  if (broken.length === 0) return undefined;
  const { message = '' } = after.ruleStates().find(({ id }) => id === broken[0])!;
  return {
    code: 'rule-broken',
    message:
      `The manager would accept the rules, but could not make ${listOf(broken, 3)} hold. ${message}`.trim(),
  };
}
