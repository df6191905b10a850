import { compareText, listOf, type ColocationRule, type Conflict, type LocationRule } from '@berth/model';
import type { RuleSet } from './in-force';
import { rulesByMember, type TogetherSet } from './together-sets';

/** Runs every check once, over all the rules. The manager drops each rule that a conflict names. */
export function checkRules(rules: RuleSet, sets: TogetherSet[], nodeCount: number): Conflict[] {
  const setsOf = rulesByMember(sets);
  const locationsOf = rulesByMember(rules.location);
  const conflicts = severalLocations(locationsOf);
  const report = (conflict: Conflict | undefined): unknown => conflict && conflicts.push(conflict);

  for (const rule of [...rules.together, ...rules.separate]) {
    const locations = locationsAmong(rule.resources, locationsOf);
    report(tooFewMembers(rule));
    report(withPriorities(rule, locations));
    if (rule.affinity === 'together') continue;
    report(moreMembersThanNodes(rule, nodeCount));
    report(tooFewNodesToSeparate(rule, locations));
    togetherAndSeparate(rule, setsOf).forEach(report);
  }
  for (const set of sets) report(inSeveralLocations(set, locationsAmong(set.resources, locationsOf)));
  return conflicts;
}

/** The location rules that some resources are in, and which of those resources are in one. */
interface Locations {
  rules: LocationRule[];
  covered: string[];
}

const NO_LOCATIONS: Locations = { rules: [], covered: [] };

function locationsAmong(members: string[], locationsOf: Map<string, LocationRule[]>): Locations {
  const covered = members.filter((member) => locationsOf.has(member));
  if (covered.length === 0) return NO_LOCATIONS;
  return { rules: [...new Set(covered.flatMap((member) => locationsOf.get(member)!))], covered };
}

const idsOf = (rules: readonly { id: string }[]): string[] => rules.map(({ id }) => id).sort(compareText);

function severalLocations(locationsOf: Map<string, LocationRule[]>): Conflict[] {
  const byRules = new Map<string, { rules: string[]; resources: string[] }>();
  for (const [member, locations] of locationsOf) {
    if (locations.length < 2) continue;
    const rules = idsOf(locations);
    const clash = byRules.get(rules.join()) ?? { rules, resources: [] };
    byRules.set(rules.join(), clash);
    clash.resources.push(member);
  }
  return Array.from(byRules.values(), ({ rules, resources }) => ({
    code: 'several-locations',
    rules,
    resources,
    message: `${listOf(rules)} each place ${listOf(resources)}, but a resource can have only one location rule.`,
    fix: `Keep ${listOf(resources)} in one of them, or merge the rules.`,
  }));
}

function tooFewMembers({ id, resources }: ColocationRule): Conflict | undefined {
  if (resources.length >= 2) return undefined;
  return {
    code: 'too-few-members',
    rules: [id],
    resources,
    message: `${id} has one member, but a colocation rule needs two.`,
    fix: 'Add a second resource, or delete the rule.',
  };
}

function moreMembersThanNodes({ id, resources }: ColocationRule, nodeCount: number): Conflict | undefined {
  if (resources.length <= nodeCount) return undefined;
  return {
    code: 'more-members-than-nodes',
    rules: [id],
    resources,
    message: `${id} separates ${resources.length} resources, but the cluster has only ${nodeCount} nodes.`,
    fix: `Split it into rules of at most ${nodeCount} resources.`,
  };
}

function togetherAndSeparate(rule: ColocationRule, setsOf: Map<string, TogetherSet[]>): Conflict[] {
  const bundled = rule.resources.filter((member) => setsOf.has(member));
  if (bundled.length < 2) return [];
  const touched = new Set(bundled.flatMap((member) => setsOf.get(member)!));
  return [...touched].flatMap((set): Conflict[] => {
    const resources = bundled.filter((member) => setsOf.get(member)!.includes(set));
    if (resources.length < 2) return [];
    return [
      {
        code: 'together-and-separate',
        rules: idsOf([rule, ...set.rules]),
        resources,
        message: `${listOf(resources)} are kept apart by ${rule.id}, but together by ${listOf(idsOf(set.rules))}.`,
        fix: `Leave only one of them in ${rule.id}.`,
      },
    ];
  });
}

function withPriorities(rule: ColocationRule, locations: Locations): Conflict | undefined {
  const ranked = locations.rules.filter(({ nodes }) => new Set(Object.values(nodes)).size > 1);
  if (ranked.length === 0) return undefined;
  const names = listOf(idsOf(ranked));
  return {
    code: 'colocation-with-priorities',
    rules: idsOf([rule, ...locations.rules]),
    resources: locations.covered,
    message: `${rule.id} shares a resource with ${names}, where the nodes differ in priority. The manager cannot combine the two.`,
    fix: `Give all nodes of ${names} the same priority, or take the resource out of one rule.`,
  };
}

function inSeveralLocations(set: TogetherSet, locations: Locations): Conflict | undefined {
  if (locations.rules.length < 2) return undefined;
  const [together, placed] = [listOf(idsOf(set.rules)), listOf(idsOf(locations.rules))];
  return {
    code: 'together-in-several-locations',
    rules: idsOf([...set.rules, ...locations.rules]),
    resources: locations.covered,
    message: `${listOf(locations.covered)} are kept together by ${together}, but placed by ${placed}.`,
    fix: 'Keep one location rule for them. The others follow it.',
  };
}

function tooFewNodesToSeparate(rule: ColocationRule, { rules, covered }: Locations): Conflict | undefined {
  if (covered.length === 0) return undefined;
  const nodes = [...new Set(rules.flatMap((location) => Object.keys(location.nodes)))];
  if (nodes.length >= covered.length) return undefined;
  const placed = listOf(idsOf(rules));
  return {
    code: 'too-few-nodes-to-separate',
    rules: idsOf([rule, ...rules]),
    resources: covered,
    message: `${rule.id} needs ${covered.length} nodes for ${listOf(covered)}, but they have only ${nodes.length} under ${placed}.`,
    fix: `Add nodes to ${placed}, or take a resource out of ${rule.id}.`,
  };
}
