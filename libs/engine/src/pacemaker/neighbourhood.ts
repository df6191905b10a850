import { pacemakerRuleMembers, type PacemakerRule } from '@berth/model';
import type { Blueprint } from './config/blueprint';
import { Config } from './config/config';
import { Survey, type Run } from './run';

/** Up to this many scores in all, a move is tried on the whole cluster for every node. */
const MOST_SCORES_TRIED = 500_000;

/**
 * A run of only what rules tie to a resource, which answers the same about moving it. That holds while there
 * is room to spare, since the rest of the cluster then bears on nothing but ties.
 */
export function neighbourhoodOf(run: Run, id: string): Run {
  const { cluster, config, units, hosts, now } = run;
  const start = run.copiesOf(id)[0]?.blueprint.top;
  if (!start || units.length * hosts.length ** 2 <= MOST_SCORES_TRIED) return run;

  const { tops, rules } = tiedTo(start, run);
  const inside = config.catalog.all.filter(({ top }) => tops.has(top));
  const demand = (i: number): number =>
    inside.reduce((sum, { definition }) => sum + (definition.demand[i] ?? 0), 0);
  const isRoomy = config.dimensions.every((_, i) => demand(i) <= run.leastFree[i]!);
  if (run.policy.strategy !== 'default' && !isRoomy) return run;

  // Without a fence device, nothing would be managed.
  const fenceDevice = config.catalog.all.find(({ definition }) => definition.agent?.class === 'stonith')?.top;
  const kept = config.catalog.all.filter(({ top }) => tops.has(top) || top === fenceDevice);
  const ids = new Set(kept.map(({ name }) => name));
  const part = {
    ...cluster,
    resources: cluster.resources.filter((resource) => ids.has(resource.id) || resource.kind === 'template'),
    rules: cluster.rules.filter(
      (rule) => rules.has(rule) || (rule.type === 'scored-location' && rule.pattern),
    ),
  };
  return new Survey(part, Config.of(part, now), now).decided();
}

/** The top-level resources that rules and containers join to one, directly or not, and those rules. */
function tiedTo(
  start: Blueprint,
  { cluster, config }: Run,
): { tops: Set<Blueprint>; rules: Set<PacemakerRule> } {
  const ties = new Map<Blueprint, { rule?: PacemakerRule; members: Blueprint[] }[]>();
  const tie = (members: Blueprint[], rule?: PacemakerRule): void => {
    const bond = { rule, members };
    for (const { top } of members) {
      if (!ties.has(top)) ties.set(top, []);
      ties.get(top)!.push(bond);
    }
  };
  for (const rule of cluster.rules) {
    if (rule.enabled && !config.dropped.has(rule))
      tie(config.catalog.expand(pacemakerRuleMembers(rule)), rule);
  }
  for (const blueprint of config.catalog.all) if (blueprint.container) tie([blueprint, blueprint.container]);

  const tops = new Set([start]);
  const rules = new Set<PacemakerRule>();
  for (const top of tops) {
    for (const { rule, members } of ties.get(top) ?? []) {
      if (rule && rules.has(rule)) continue;
      if (rule) rules.add(rule);
      for (const member of members) tops.add(member.top);
    }
  }
  return { tops, rules };
}
