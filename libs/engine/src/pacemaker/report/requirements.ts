import { INFINITY, isManualMove, type Role } from '@berth/model';
import { once } from 'es-toolkit';
import type { Bond, Capacity, Confinement, Influence, PlacementUnit, Requirements } from '../../requirements';
import type { Location } from '../config/locations';
import type { ResourceSpec } from '../config/spec';
import type { Run } from '../scheduler';
import { ABSENT } from '../score-table';
import { forEachScore } from '../scoring/locations';
import { isGranted } from '../scoring/score-nodes';
import { FailCounts } from '../state/fail-counts';
import type { Host } from '../state/host';
import { isWanted } from './placement';

/** Clones are left out, since they do not run on one node. */
export function requirementsOf(run: Run): Requirements {
  const single = run.resources.filter(({ spec }) => spec.kind === 'primitive' && !spec.cloning);
  const wanted = single
    .filter((resource) => resource.spec.options.managed && isWanted(run, resource))
    .map(({ spec }) => spec);
  const bonds = (score: number): Bond[] =>
    run.config.colocations
      .filter(
        (colocation) =>
          colocation.score === score &&
          !colocation.attribute &&
          !colocation.dependentRole &&
          !colocation.primaryRole,
      )
      .filter(({ dependent, primary }) => !dependent.cloning && !primary.cloning)
      .map(({ rule, dependent, primary }) => ({
        rules: rule ? [rule] : [],
        resources: [headOf(dependent), headOf(primary)],
      }));
  const placementUnits = once(() => placementUnitsOf(run));
  return {
    wanted: wanted.map(({ id }) => id),
    confinements: confinementsOf(run, wanted),
    together: bonds(INFINITY),
    apart: bonds(-INFINITY),
    preferences: [],
    capacities: run.properties.strategy === 'default' ? [] : capacitiesOf(run, wanted),
    placementUnits,
  };
}

function headOf(spec: ResourceSpec): string {
  return (spec.children[0] ?? spec).id;
}

function confinementsOf(run: Run, wanted: ResourceSpec[]): Confinement[] {
  const confinements: Confinement[] = [];
  const confine = (
    target: ResourceSpec,
    rules: string[],
    isBanned: (host: Host) => boolean,
    yieldsToMove = false,
  ): void => {
    const nodes = run.hosts.filter((host) => !isBanned(host)).map(({ name }) => name);
    if (!target.cloning && nodes.length < run.hosts.length)
      confinements.push({ rules, resource: headOf(target), nodes, yieldsToMove });
  };
  for (const location of run.config.locationsByRule.flat()) {
    const { rule, target } = location;
    const banned = new Set(
      bannedBy(run, location).flatMap(({ host, role }) => (role === 'Promoted' ? [] : host)),
    );
    if (banned.size > 0) confine(target, [rule.id], (host) => banned.has(host), isManualMove(rule));
  }
  for (const constraint of run.config.tickets) {
    if (
      !isGranted(run, constraint) &&
      constraint.role !== 'Promoted' &&
      constraint.rule.lossPolicy !== 'freeze'
    ) {
      confine(constraint.target, [constraint.rule.id], () => true);
    }
  }
  const failCounts = new FailCounts(run);
  for (const spec of wanted) {
    const resource = run.resource(spec);
    confine(spec, [], (host) => resource.table[host.index] === ABSENT, true);
    confine(spec, [], (host) => failCounts.bans(resource, failCounts.on(resource, host)));
  }
  return confinements;
}

function capacitiesOf({ config, hosts }: Run, wanted: ResourceSpec[]): Capacity[] {
  return config.dimensions.map((name, index) => ({
    name,
    byNode: Object.fromEntries(hosts.map((host) => [host.name, host.capacity(name)])),
    byResource: Object.fromEntries(wanted.map(({ id, definition }) => [id, definition.demand[index] ?? 0])),
  }));
}

export function placementUnitsOf(run: Run): PlacementUnit[] {
  const { catalog, locationsByRule, colocations, orders, tickets } = run.config;
  const units = new Map(catalog.roots.flatMap(unitsOf).map((unit) => [unit, blankUnit(unit)]));
  const add = (target: ResourceSpec, others: ResourceSpec[], how: Omit<Influence, 'on'>): void => {
    for (const unit of unitsOf(target)) {
      const on = new Set(others.flatMap(unitsOf).flatMap((other) => (other === unit ? [] : other.id)));
      if (how.rule !== undefined || on.size > 0) units.get(unit)!.influences.push({ ...how, on: [...on] });
    }
  };
  for (const location of locationsByRule.flat()) {
    const { rule, target } = location;
    const bars = rule.discovery === 'exclusive' || bannedBy(run, location).length > 0;
    add(target, [], { rule: rule.id, isDemand: bars && !isManualMove(rule), isByNode: false });
  }
  for (const { rule, dependent, primary, score } of colocations)
    add(dependent, [primary], { rule, isDemand: Math.abs(score) === INFINITY, isByNode: true });
  for (const { rule, firsts, second, mandatory, needed } of orders) {
    // An interleaved instance waits for the one on its own node.
    const isByNode = second.cloning?.interleave ?? false;
    if (mandatory || needed !== undefined) add(second, firsts, { rule, isDemand: true, isByNode });
  }
  for (const { rule, target } of tickets) add(target, [], { rule: rule.id, isDemand: true, isByNode: false });
  return [...units.values()];
}

/** The nodes that a location rule gives -INFINITY, each with the role that it is for. */
export function bannedBy(run: Run, location: Location): { host: Host; role: Role | undefined }[] {
  const bans: ReturnType<typeof bannedBy> = [];
  forEachScore(run, location, (host, score, role) => score === -INFINITY && bans.push({ host, role }));
  return bans;
}

/** The members of a group that is not colocated are placed each for itself. */
function unitsOf(spec: ResourceSpec): ResourceSpec[] {
  const { top } = spec;
  if (top.kind !== 'group' || top.options.colocated) return [top];
  return spec === top ? top.children : [spec];
}

function blankUnit(unit: ResourceSpec): PlacementUnit {
  const { id, cloning, parent } = unit;
  const parts = [unit];
  for (const { kind, children } of parts) parts.push(...(kind === 'clone' ? children.slice(0, 1) : children));
  return {
    id,
    resources: [...(parent ? [parent] : []), ...parts].map(({ name }) => name),
    copies: cloning?.max ?? 1,
    promoted: cloning?.promotable ? cloning.promotedMax : 0,
    isClone: cloning !== undefined,
    isFenceDevice: parts.some(({ definition }) => definition.agent?.class === 'stonith'),
    influences: [],
  };
}
