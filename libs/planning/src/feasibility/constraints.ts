import type { Bond, Requirements } from '@berth/engine';
import { uniq } from 'es-toolkit';
import { connected } from '../sets';

type Demands = Omit<Requirements, 'preferences' | 'placementUnits'>;

/** To put each wanted resource on one of the nodes. The requirements name no other resource. */
export interface Constraints extends Demands {
  nodes: string[];
}

const bondsOf = ({ together, apart }: Pick<Requirements, 'together' | 'apart'>): Bond[] => [
  ...together,
  ...apart,
];

/** The sets of resources, around the given ones, that no rule ties to anything else. */
export function independentSets(
  requirements: Requirements,
  around: readonly string[],
  furtherTies: string[][] = [],
): string[][] {
  return connected(around, [...bondsOf(requirements).map(({ resources }) => resources), ...furtherTies]);
}

/** The part of the requirements that concerns some resources. */
export function constraintsOn(
  requirements: Demands,
  resources: readonly string[],
  nodes: string[],
): Constraints {
  const included = new Set(resources);
  const within = (bonds: Bond[]): Bond[] =>
    bonds
      .map(({ rules, resources }) => ({ rules, resources: resources.filter((id) => included.has(id)) }))
      .filter(({ resources }) => resources.length > 1);
  return {
    nodes,
    wanted: [...included],
    confinements: requirements.confinements.filter(({ resource }) => included.has(resource)),
    together: within(requirements.together),
    apart: within(requirements.apart),
    capacities: requirements.capacities,
  };
}

export function rulesIn(constraints: Constraints): string[] {
  return uniq([...constraints.confinements, ...bondsOf(constraints)].flatMap(({ rules }) => rules));
}

export function resourcesBoundIn(constraints: Constraints): string[] {
  const confined = constraints.confinements.map(({ resource }) => resource);
  return uniq([...confined, ...bondsOf(constraints).flatMap(({ resources }) => resources)]);
}

/** The constraints as they would be with only these rules. */
export function underRules(constraints: Constraints, kept: readonly string[]): Constraints {
  const inForce = new Set(kept);
  const holds = ({ rules }: { rules: string[] }): boolean => rules.every((id) => inForce.has(id));
  const { confinements, together, apart } = constraints;
  return {
    ...constraints,
    confinements: confinements.filter(holds),
    together: together.filter(holds),
    apart: apart.filter(holds),
  };
}

/** The members of each rule that a placement goes against. Unplaced resources break nothing. */
export function breaches(
  constraints: Constraints,
  nodeOf: (resource: string) => string | undefined,
): string[][] {
  const placed = (resources: string[]): string[] => resources.flatMap((id) => nodeOf(id) ?? []);
  const astray = constraints.confinements.filter(({ resource, nodes }) =>
    placed([resource]).some((node) => !nodes.includes(node)),
  );
  const split = constraints.together.filter(({ resources }) => uniq(placed(resources)).length > 1);
  const crowded = constraints.apart.filter(({ resources }) => {
    const nodes = placed(resources);
    return uniq(nodes).length < nodes.length;
  });
  return [
    ...astray.map(({ resource }) => [resource]),
    ...[...split, ...crowded].map(({ resources }) => resources),
  ];
}
