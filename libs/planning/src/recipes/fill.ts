import {
  alreadyExists,
  listOf,
  Refusal,
  unknown,
  type Guest,
  type ProxmoxCluster,
  type ProxmoxRule,
} from '@berth/model';
import { difference, union } from 'es-toolkit';
import { putRule } from '../edits';
import type { RecipeOf } from './schema';
import type { Written } from './separations';

/** Proxmox rules name resources one by one, so this lists those that have a tag or are in a pool today. */
export function fill(cluster: ProxmoxCluster, recipe: RecipeOf<'fill'>): Written {
  const { id, from, value, replace } = recipe;
  const matching = (guests: readonly Guest[]): string[] =>
    guests.flatMap((guest) =>
      (from === 'tag' ? guest.tags.includes(value) : guest.pool === value) ? [guest.id] : [],
    );
  const [members, outsideHa] = [matching(cluster.resources), matching(cluster.guests)];
  if (members.length === 0) throw new Refusal('no-match', `No HA resource has the ${from} "${value}".`);

  const rule = startingRule(cluster, recipe);
  const [added, others] = [difference(members, rule.resources), difference(rule.resources, members)];
  const text = added.length > 0 ? `Put ${listOf(added)} in ${id}.` : `${id} already has all that match.`;
  return {
    ...putRule({ ...rule, resources: replace ? members : union(rule.resources, members) }, text),
    notes: [
      ...(replace && others.length > 0 ? [`It takes out ${listOf(others)}.`] : []),
      ...(outsideHa.length > 0 ? [`Left out, as not under HA: ${listOf(outsideHa)}.`] : []),
      `The rule does not follow the ${from}. Fill it again when that changes.`,
    ],
  };
}

function startingRule({ rules }: ProxmoxCluster, { id, create }: RecipeOf<'fill'>): ProxmoxRule {
  const existing = rules.find((rule) => rule.id === id);
  if (!create) {
    if (existing) return existing;
    throw unknown('rule', id);
  }
  if (existing) throw alreadyExists('rule', id);
  const blank = { id, enabled: true, resources: [] };
  if (create.type === 'colocation') return { ...create, ...blank };
  const nodes = Object.fromEntries(create.nodes.map((node) => [node, 0]));
  return { type: 'location', ...blank, nodes, strict: create.strict ?? false };
}
