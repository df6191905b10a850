import {
  compareText,
  listOf,
  type ColocationRule,
  type Conflict,
  type LocationRule,
  type ProxmoxCluster,
  type ProxmoxRule,
  type Unsupported,
} from '@berth/model';
import { uniqBy } from 'es-toolkit';
import type { Behaviours } from '../release';
import type { Roster } from '../roster';
import { checkRules } from './checks';
import { rulesInForce, type RuleSet } from './in-force';
import { findTogetherSets, isBridged, type TogetherSet } from './together-sets';

/** A location rule over node indexes. Nodes that the cluster lacks are left out. */
export interface Location {
  rule: LocationRule;
  nodes: number[];
  priorities: number[];
}

/** The priority that a non-strict rule gives to the nodes it does not list. */
const UNLISTED = -1;
export const FORBIDDEN = -2;

export function unlistedPriority({ rule }: Location): number {
  return rule.strict ? FORBIDDEN : UNLISTED;
}

/** A together set over resource indexes. */
export interface Bundle {
  rules: string[];
  members: number[];
}

export interface Separation {
  partner: number;
  rule: string;
}

/** Everything that binds one resource, derived rules included. */
export interface Ties {
  location: Location | null;
  bundle: Bundle | null;
  separations: Separation[];
  /** The stored rules that name it, in force or not. */
  rules: ProxmoxRule[];
}

/** Shared by all resources that no rule names. */
export const NO_TIES: Ties = { location: null, bundle: null, separations: [], rules: [] };

/** The rules that survive the checks, in the form that placement needs. */
export interface Constraints {
  /** By resource index. */
  ties: Ties[];
  conflicts: Conflict[];
  droppedRules: string[];
  unsupported: Unsupported[];
}

/** Fills in `ties`, where every member of these rules must have none yet. */
export function compileRules(
  cluster: ProxmoxCluster,
  roster: Roster,
  release: Behaviours,
  ties = roster.positions.map(() => NO_TIES),
): Constraints {
  const rules = rulesInForce(cluster);
  const allSets = findTogetherSets(rules.together);
  const checkedSets = release.checksTogetherSets
    ? allSets
    : rules.together.map((rule) => ({ rules: [rule], resources: rule.resources }));
  const conflicts = checkRules(rules, checkedSets, cluster.nodes.length);
  const dropped = new Set(conflicts.flatMap((conflict) => conflict.rules));
  const survives = ({ id }: { id: string }): boolean => !dropped.has(id);
  const surviving: RuleSet = {
    location: rules.location.filter(survives),
    together: rules.together.filter(survives),
    separate: rules.separate.filter(survives),
  };
  const sets = rules.together.every(survives) ? allSets : findTogetherSets(surviving.together);

  for (const rule of cluster.rules)
    for (const member of roster.indexesOf(rule.resources)) own(ties, member).rules.push(rule);
  for (const set of sets) tieTogether(set, roster, ties);
  for (const rule of surviving.location) tieToNodes(rule, roster, ties);
  for (const rule of surviving.separate) tieApart(rule, roster, ties);

  return {
    ties,
    conflicts,
    droppedRules: [...dropped].sort(compareText),
    unsupported: [
      ...bridgedSets(sets === checkedSets ? sets : [...checkedSets, ...sets]),
      ...(release.checksTogetherSets ? [] : checkRules(surviving, sets, cluster.nodes.length).map(unnoticed)),
    ],
  };
}

function own(ties: Ties[], index: number): Ties {
  return ties[index] === NO_TIES
    ? (ties[index] = { location: null, bundle: null, separations: [], rules: [] })
    : ties[index]!;
}

function tieTogether(set: TogetherSet, roster: Roster, ties: Ties[]): void {
  const members = roster.indexesOf(set.resources).sort((a, b) => a - b);
  const bundle = { rules: set.rules.map(({ id }) => id), members };
  for (const member of members) ties[member]!.bundle = bundle;
}

function tieToNodes(rule: LocationRule, roster: Roster, ties: Ties[]): void {
  const location: Location = { rule, nodes: [], priorities: [] };
  for (const name of Object.keys(rule.nodes)) {
    const node = roster.nodeIndex.get(name);
    if (node === undefined) continue;
    location.nodes.push(node);
    location.priorities.push(rule.nodes[name]!);
  }
  for (const member of roster.indexesOf(rule.resources)) {
    const known = own(ties, member);
    if (known.location === location) continue;
    for (const partner of known.bundle?.members ?? [member]) ties[partner]!.location = location;
  }
}

/** A member's whole together set keeps away from each other member, but not from that one's set. */
function tieApart({ id: rule, resources }: ColocationRule, roster: Roster, ties: Ties[]): void {
  const members = roster.indexesOf(resources).map((partner): Separation => ({ partner, rule }));
  for (const { partner: member } of members) {
    for (const partner of ties[member]!.bundle?.members ?? [member]) {
      const inherited = partner === member ? null : { partner, rule };
      for (const other of members) {
        if (other.partner === member) continue;
        ties[partner]!.separations.push(other);
        if (inherited) ties[other.partner]!.separations.push(inherited);
      }
    }
  }
}

/** An early release keeps such rules, and what it then does depends on the order of a Perl hash. */
function unnoticed({ rules, message, fix }: Conflict): Unsupported {
  return {
    code: 'unnoticed-conflict',
    message: `${message} pve-ha-manager before 5.0.7 does not notice this. ${fix}`,
    rules,
  };
}

function bridgedSets(sets: TogetherSet[]): Unsupported[] {
  const bridged = sets.filter(isBridged).map(({ rules: [first, ...others], resources }): Unsupported => {
    const rules = [first!, ...others].map(({ id }) => id).sort(compareText);
    return {
      code: 'bridged-together-sets',
      message: `${listOf(rules)} form one set, which the manager fails to merge. Join them into one rule.`,
      rules,
      fix: [
        ...others.map(({ id }) => ({ op: 'delete-rule', id }) as const),
        { op: 'put-rule', rule: { ...first!, resources } },
      ],
    };
  });
  return uniqBy(bridged, ({ rules }) => rules?.join());
}
