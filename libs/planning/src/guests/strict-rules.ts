import type { Simulation } from '@berth/engine';
import {
  compareText,
  failbackInForce,
  isSuspended,
  listOf,
  withGroupsAsRules,
  type Change,
  type LocationRule,
  type ProxmoxCluster,
} from '@berth/model';
import { difference, groupBy, isEqual } from 'es-toolkit';
import type { Context } from '../context';
import { claimName, ruleIdsOf, rulesOf } from '../edits';
import type { Instruction } from '../plan';
import { connected } from '../sets';
import { commonStartNodes, deviceRivals, type DeviceRivals } from './exposure';

type Priorities = LocationRule['nodes'];

/** Guests that one strict rule can hold, since they are to have the same nodes at the same priorities. */
interface Cohort {
  guests: string[];
  nodes: Priorities;
}

const COMMENT = 'Its members can start only on these nodes.';
const MOST_NODES_IN_NAME = 3;

export interface StrictRules extends Instruction {
  /** The guests for which the manager accepts no such rule beside the others. */
  uncovered: string[];
}

/**
 * The fewest rules that keep the manager from sending the guests where they cannot start. They keep the
 * priorities that the guests have, and the manager accepts them.
 */
export function strictRules(
  simulation: Simulation,
  guests: readonly string[],
  { now }: Context,
): StrictRules {
  const { cluster } = simulation;
  const dropped = new Set(simulation.standing().droppedRules);
  let covered = [...guests];
  while (cluster.manager === 'proxmox' && covered.length > 0) {
    const { uncovered, ...instruction } = writeRules(simulation, cluster, covered);
    const { conflicts } = simulation.step(instruction.changes, { now }).outcome;
    const clashing = conflicts.filter(({ rules }) => rules.some((id) => !dropped.has(id)));
    if (clashing.length === 0)
      return { ...instruction, uncovered: difference(guests, difference(covered, uncovered)) };
    const named = clashing.flatMap(({ resources }) => resources);
    const rest = difference(covered, togetherSets(cluster, named).flat());
    covered = rest.length < covered.length ? rest : [];
  }
  return { text: '', changes: [], uncovered: [...guests] };
}

function writeRules(simulation: Simulation, stored: ProxmoxCluster, guests: string[]): StrictRules {
  const wanted = new Set(togetherSets(stored, guests).flat());
  const usesRules = stored.options['use-location-rules'];
  const migrates =
    usesRules && stored.resources.some(({ id, group }) => wanted.has(id) && group !== undefined);
  const cluster = migrates ? withGroupsAsRules(stored) : stored;
  const rivals = deviceRivals(simulation).filter((set) => set.guests.some((id) => wanted.has(id)));
  const { cohorts, uncovered } = cohortsOf(simulation, cluster, guests, rivals);
  const taken = ruleIdsOf(cluster);
  const parts: Instruction[] = [
    ...(migrates
      ? [{ text: 'Migrate the groups to rules.', changes: [{ op: 'migrate-groups' as const }] }]
      : []),
    ...(usesRules ? asRules(simulation, cluster, cohorts, taken) : asGroups(cluster, cohorts)),
    ...rivals.map((set) => separation(set, taken)),
  ];
  const texts = parts.map(({ text }) => text);
  const more = texts.length > 4 ? [`Make ${texts.length - 3} more such edits.`] : [];
  return {
    text: [...texts.slice(0, more.length > 0 ? 3 : 4), ...more].join(' '),
    changes: parts.flatMap(({ changes }) => changes),
    uncovered,
  };
}

/** Even a rule that the manager drops counts when it checks the others. */
function togetherSets({ rules }: ProxmoxCluster, guests: readonly string[]): string[][] {
  const together = rules.filter(
    (rule) => rule.enabled && rule.type === 'colocation' && rule.affinity === 'together',
  );
  return connected(
    guests,
    together.map(({ resources }) => resources),
  );
}

function locationRules(cluster: ProxmoxCluster): LocationRule[] {
  const suspended = new Set(cluster.rules.filter((rule) => isSuspended(rule, cluster)));
  return rulesOf(cluster)
    .filter((rule) => rule.type === 'location')
    .filter((rule) => rule.enabled && !suspended.has(rule));
}

function cohortsOf(
  simulation: Simulation,
  cluster: ProxmoxCluster,
  guests: string[],
  rivals: DeviceRivals[],
): { cohorts: Cohort[]; uncovered: string[] } {
  const known = new Set(cluster.resources.map(({ id }) => id));
  const dropped = new Set(simulation.standing().droppedRules);
  const inForce = locationRules(cluster).filter(({ id }) => !dropped.has(id));
  const ruleOf = new Map(inForce.flatMap((rule) => rule.resources.map((id) => [id, rule] as const)));
  const rivalling = rivals.flatMap((set) => set.guests);
  const colocated = new Set([
    ...cluster.rules.flatMap((rule) => (rule.enabled && rule.type === 'colocation' ? rule.resources : [])),
    ...rivalling,
  ]);
  const sets = togetherSets(cluster, [...guests, ...rivalling]).flatMap((set): Cohort[] => {
    const members = set.filter((id) => known.has(id));
    const startNodes = commonStartNodes(simulation, members);
    if (!startNodes) return [];
    const rule = members.map((id) => ruleOf.get(id)).find(Boolean);
    // The manager cannot combine priorities with a colocation rule.
    const isFlat = members.some((id) => colocated.has(id));
    return [{ guests: members, nodes: prioritiesOn(startNodes, rule, isFlat) }];
  });
  const isEmpty = ({ nodes }: Cohort): boolean => Object.keys(nodes).length === 0;
  const alike = groupBy(
    sets.filter((set) => !isEmpty(set)),
    ({ nodes }) => JSON.stringify(nodes),
  );
  return {
    cohorts: Object.values(alike).map((same) => ({
      guests: same.flatMap((set) => set.guests).sort(compareText),
      nodes: same[0]!.nodes,
    })),
    uncovered: sets.filter(isEmpty).flatMap((set) => set.guests),
  };
}

/** The order that `rule` gives the nodes, with those that it merely tolerates last. */
function prioritiesOn(startNodes: string[], rule: LocationRule | undefined, isFlat: boolean): Priorities {
  const UNLISTED = -1;
  const rank = (node: string): number => {
    if (!rule) return 0;
    if (Object.hasOwn(rule.nodes, node) === (rule.affinity === 'negative')) return UNLISTED;
    return rule.affinity === 'negative' ? 0 : rule.nodes[node]!;
  };
  const listed = startNodes.filter((node) => rank(node) !== UNLISTED);
  const nodes = (rule?.strict && listed.length > 0 ? listed : startNodes).toSorted(compareText);
  const ranks = [...new Set(nodes.map(rank))].sort((a, b) => a - b);
  return Object.fromEntries(nodes.map((node) => [node, isFlat ? 0 : ranks.indexOf(rank(node))]));
}

function asRules(
  simulation: Simulation,
  cluster: ProxmoxCluster,
  cohorts: Cohort[],
  taken: Set<string>,
): Instruction[] {
  const { droppedRules } = simulation.standing();
  const rules = locationRules(cluster);
  const cohortOf = new Map(cohorts.flatMap((cohort) => cohort.guests.map((id) => [id, cohort] as const)));
  return cohorts.map((cohort) => {
    const { guests, nodes } = cohort;
    const isMember = (id: string): boolean => cohortOf.get(id) === cohort;
    const equal = rules.find(
      (rule) =>
        rule.strict &&
        rule.affinity !== 'negative' &&
        !droppedRules.includes(rule.id) &&
        isEqual(rule.nodes, nodes) &&
        rule.resources.some((id) => !cohortOf.has(id) || isMember(id)),
    );
    const own = equal ?? rules.find((rule) => rule.resources.every(isMember));
    const id = own?.id ?? claimName(nameFor(nodes), taken);
    const former = rules.filter((rule) => rule !== own && rule.resources.some(isMember));
    const leaving = former.flatMap((rule) =>
      rule.resources
        .filter(isMember)
        .map((resource): Change => ({ op: 'remove-rule-member', id: rule.id, resource })),
    );
    const rule: LocationRule = {
      type: 'location',
      id,
      enabled: true,
      comment: own?.comment ?? COMMENT,
      resources: guests,
      nodes,
      strict: true,
    };
    const joining: Change[] = equal
      ? difference(guests, equal.resources).map((resource) => ({ op: 'add-rule-member', id, resource }))
      : [{ op: 'put-rule', rule }];
    const instead =
      former.length > 0
        ? `, in place of ${listOf(
            former.map((old) => old.id),
            3,
          )}`
        : '';
    return {
      text: `${describe(cohort)} with the strict rule ${id}${instead}.`,
      changes: [...leaving, ...joining],
    };
  });
}

/** A group sets its members' failback too, so those that differ in it need a group each. */
function asGroups(cluster: ProxmoxCluster, cohorts: Cohort[]): Instruction[] {
  const groups = new Map(cluster.groups.map((group) => [group.id, group]));
  const staying = new Set(cluster.resources.flatMap((one) => (failbackInForce(one, groups) ? [] : one.id)));
  const taken = new Set(groups.keys());
  return cohorts.flatMap(({ guests: all, nodes }) =>
    [false, true].flatMap((nofailback) => {
      const guests = all.filter((id) => staying.has(id) === nofailback);
      if (guests.length === 0) return [];
      const equal = cluster.groups.find(
        (group) => group.restricted && group.nofailback === nofailback && isEqual(group.nodes, nodes),
      );
      const id = equal?.id ?? claimName(nameFor(nodes), taken);
      const created: Change[] = equal
        ? []
        : [{ op: 'put-group', group: { id, nodes, restricted: true, nofailback, comment: COMMENT } }];
      const joining = guests.map((resource): Change => ({
        op: 'set-resource',
        resource,
        settings: { group: id },
      }));
      return {
        text: `${describe({ guests, nodes })} with the restricted group ${id}.`,
        changes: [...created, ...joining],
      };
    }),
  );
}

function separation({ mapping, guests }: DeviceRivals, taken: Set<string>): Instruction {
  const id = claimName(`share-${mapping.replaceAll(/[^\w-]/g, '-').slice(0, 64)}`, taken);
  return {
    text: `Keep ${listOf(guests, 3)} apart with ${id}, since each needs a device of ${mapping}.`,
    changes: [
      {
        op: 'put-rule',
        rule: { type: 'colocation', id, enabled: true, affinity: 'separate', resources: guests },
      },
    ],
  };
}

function nameFor(nodes: Priorities): string {
  const names = Object.keys(nodes);
  return `only-${names.length > MOST_NODES_IN_NAME ? `${names.length}-nodes` : names.join('-').slice(0, 128)}`;
}

function describe({ guests, nodes }: Cohort): string {
  return `Keep ${listOf(guests, 3)} on ${listOf(Object.keys(nodes), 4)}`;
}
