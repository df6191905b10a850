import type { LocationRule } from '@berth/model';
import { memoize, uniq } from 'es-toolkit';
import type { Bond, Confinement, Preference, Requirements } from '../../requirements';
import type { Board } from '../board';
import { exclusion } from '../choice';
import { rulesInForce } from '../rules/in-force';
import type { Service } from '../service';

export function requirementsOf(board: Board): Requirements {
  const { services, constraints, roster } = board;
  const bond = (rules: string[], members: number[]): Bond => ({
    rules,
    resources: members.map((index) => services[index]!.id),
  });
  const asWritten = (rule: { id: string; resources: string[] }): Bond =>
    bond([rule.id], roster.indexesOf(rule.resources));
  const { together, separate } = rulesInForce(board.cluster);
  const dropped = new Set(constraints.droppedRules);
  const survives = ({ id }: { id: string }): boolean => !dropped.has(id);
  const joinedSets = uniq(
    constraints.ties.flatMap(({ bundle }) => (bundle && bundle.rules.length > 1 ? bundle : [])),
  );
  return {
    wanted: services.filter(isWanted).map(({ id }) => id),
    confinements: confinements(board),
    together: [
      ...together.filter(survives).map(asWritten),
      ...joinedSets.map(({ rules, members }) => bond(rules, members)),
    ],
    apart: [
      ...separate.filter(survives).map(asWritten),
      ...services.flatMap((service) => inheritedSeparations(board, service)),
    ],
    preferences: services.flatMap((service) => preference(board, service) ?? []),
    capacities: [],
  };
}

function isWanted({ requested, phase }: Service): boolean {
  return requested === 'started' && phase !== 'error' && phase !== 'freeze' && phase !== 'ignored';
}

function confinements({ services, hosts }: Board): Confinement[] {
  const named = memoize((rule: LocationRule) => new Set(rule.resources));
  return services.flatMap(({ id, ties: { location, bundle } }) => {
    if (!location?.rule.strict) return [];
    const through = named(location.rule).has(id) ? [] : bundle!.rules;
    const nodes = location.nodes.map((index) => hosts[index]!.name);
    return [{ rules: [location.rule.id, ...through], resource: id, nodes }];
  });
}

/** While a whole together set runs, these follow from the rules as written. Otherwise they need saying. */
function inheritedSeparations({ services }: Board, { id, ties: { bundle, separations } }: Service): Bond[] {
  if (!bundle || bundle.members.every((index) => isWanted(services[index]!))) return [];
  return separations.map(({ partner, rule }) => ({
    rules: [rule, ...bundle.rules, ...(services[partner]!.ties.bundle?.rules ?? [])],
    resources: [id, services[partner]!.id],
  }));
}

function preference(board: Board, service: Service): Preference | undefined {
  const { id, failback, ties } = service;
  if (!ties.location) return undefined;
  const causes = board.hosts.map((host) => exclusion(board, service, host, 'best'));
  if (!causes.includes('outranked')) return undefined;
  const preferred = board.hosts.filter(({ index }) => causes[index] === null || causes[index] === 'barred');
  return { rule: ties.location.rule.id, resource: id, nodes: preferred.map(({ name }) => name), failback };
}
