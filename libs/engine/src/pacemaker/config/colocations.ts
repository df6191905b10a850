import {
  compareText,
  INFINITY,
  Refusal,
  type ResourceSet,
  type Role,
  type ScoredColocation,
} from '@berth/model';
import { inDependencyOrder, type Vertex } from '../graph';
import { Dropped, type Catalog } from './catalog';
import type { Release } from './release';
import { specificRole, type Colocation, type ResourceSpec } from './spec';

const MOST_PAIRS = 250_000;

interface Side {
  members: ResourceSpec[];
  role: Role | undefined;
}

export function compileColocation(rule: ScoredColocation, catalog: Catalog): Colocation[] {
  const colocations: Colocation[] = [];
  const sets = rule.sets ?? setsOfTags(rule, catalog);
  const attribute = sets || rule.nodeAttribute === '#uname' ? undefined : rule.nodeAttribute;
  const join = (dependents: Side, primaries: Side, score: number): void => {
    requireFewPairs(rule.id, colocations.length + dependents.members.length * primaries.members.length);
    const [dependentRole, primaryRole] = [specificRole(dependents.role), specificRole(primaries.role)];
    for (const dependent of score === 0 ? [] : dependents.members) {
      const influence = rule.influence ?? dependent.options.critical;
      for (const primary of primaries.members) {
        colocations.push({
          rule: rule.id,
          dependent,
          primary,
          score,
          dependentRole,
          primaryRole,
          attribute,
          influence,
        });
      }
    }
  };
  if (!sets) {
    const side = (id: string, role?: Role): Side => ({ members: catalog.expand([id]), role });
    join(side(rule.resource!, rule.role), side(rule.with!, rule.withRole), rule.score);
    return colocations;
  }

  let earlier: Side | undefined;
  for (const { resources, role, sequential = true, ordering, score = rule.score } of sets) {
    const members = catalog.expand(resources);
    const part = (from: number, to?: number): Side => ({ members: members.slice(from, to), role });
    for (let i = 1; sequential && i < members.length; i++) {
      if (score < 0) join(part(i, i + 1), part(0, i), score);
      else if (ordering === 'listed') join(part(i - 1, i), part(i, i + 1), score);
      else join(part(i, i + 1), part(i - 1, i), score);
    }
    if (earlier) join(earlier, part(sequential ? -1 : 0), rule.score);
    earlier = part(0, sequential ? 1 : undefined);
  }
  return colocations;
}

function setsOfTags(rule: ScoredColocation, catalog: Catalog): ResourceSet[] | undefined {
  const [dependents, primaries] = [catalog.listed(rule.resource!), catalog.listed(rule.with!)];
  if (dependents && primaries) throw new Dropped('It has a tag or a template on both sides.');
  if (!dependents && !primaries) return undefined;
  return [
    { resources: [rule.resource!], role: rule.role, sequential: false },
    { resources: [rule.with!], role: rule.withRole, sequential: false },
  ];
}

export function requireFewPairs(rule: string, count: number): void {
  if (count > MOST_PAIRS)
    throw new Refusal('past-limit', `${rule} joins more than ${MOST_PAIRS} pairs of resources.`);
}

/** The colocation that holds a member to the one before it, or a resource to its container. */
export function implicitColocation(dependent: ResourceSpec, primary: ResourceSpec): Colocation {
  const unset = { rule: undefined, dependentRole: undefined, primaryRole: undefined, attribute: undefined };
  return { ...unset, dependent, primary, score: INFINITY, influence: dependent.options.critical };
}

const KIND_RANK = { clone: 0, group: 1, primitive: 2 };

const DIRECTIONS = [
  { own: 'ownToPrimaries', effective: 'toPrimaries', far: 'primary', end: 0 },
  { own: 'ownToDependents', effective: 'toDependents', far: 'dependent', end: -1 },
] as const;
type Direction = (typeof DIRECTIONS)[number];

/** Gives every resource its primaries and dependents, in the order in which Pacemaker goes through them. */
export function attachColocations(specs: ResourceSpec[], colocations: Colocation[], release: Release): void {
  const effective = release.hasPlainColocationLists ? plainColocations : effectiveColocations;
  for (const colocation of colocations) {
    if (colocation.dependent === colocation.primary) continue;
    colocation.dependent.ownToPrimaries.push(colocation);
    colocation.primary.ownToDependents.push(colocation);
  }
  for (const direction of DIRECTIONS) {
    for (const spec of specs) sortColocations(spec[direction.own], direction.far);
    for (const spec of specs) {
      if (spec.parent || spec.kind === 'group') spec[direction.effective] = effective(spec, direction);
    }
  }
}

/** Of two colocations to one resource, the one added later comes first. */
export function sortColocations(colocations: Colocation[], far: Direction['far']): Colocation[] {
  return colocations.length < 2
    ? colocations
    : colocations.reverse().sort((a, b) => compareEnds(a[far], b[far]));
}

function compareEnds(a: ResourceSpec, b: ResourceSpec): number {
  const isPromotable = ({ kind, cloning }: ResourceSpec): number =>
    Number(kind === 'clone' && cloning!.promotable);
  return (
    b.options.priority - a.options.priority ||
    KIND_RANK[a.kind] - KIND_RANK[b.kind] ||
    isPromotable(b) - isPromotable(a) ||
    compareText(a.id, b.id)
  );
}

/** Its own, then those of its group if it is the member at that end, then those of its clone. */
function plainColocations(spec: ResourceSpec, direction: Direction): Colocation[] {
  const { parent } = spec;
  const inherits = parent && (parent.kind === 'clone' || parent.children.at(direction.end) === spec);
  return inherits ? [...spec[direction.own], ...plainColocations(parent, direction)] : spec[direction.own];
}

function effectiveColocations(spec: ResourceSpec, { own, far, end }: Direction): Colocation[] {
  const { parent } = spec;
  if (parent?.kind === 'group' && parent.children.at(end) !== spec) return spec[own];

  let colocations = spec[own];
  const add = (more: Colocation[]): void => {
    if (more.length > 0) colocations = sortColocations([...colocations.toReversed(), ...more], far);
  };
  for (let holder = parent; holder; holder = holder.parent) {
    const inherited = holder[own];
    // Pacemaker adds the first colocation of a list n times, unless it has nothing to add the list to.
    if (colocations.length > 0) add(inherited.map(() => inherited[0]!));
    else colocations = inherited;
  }
  const group = spec.kind === 'group' ? spec : parent;
  if (group?.kind === 'group' && group.options.colocated) {
    const others = group.children.filter((member) => member !== spec);
    add(others.flatMap((member) => member[own].filter(({ rule }) => rule !== undefined)));
  }
  return colocations;
}

/** The resource whose scores a dependent takes as its primary's scores. */
export function scoringPrimary({ primary }: Colocation): ResourceSpec {
  return primary.kind === 'group' ? primary.children[0]! : primary;
}

/** The dependents from which every colocation upwards says "on the same node" and none loops, each after its primaries. */
export function chainedDependents(specs: ResourceSpec[]): ResourceSpec[] {
  const isBinding = ({ score, attribute }: Colocation): boolean =>
    score === INFINITY && attribute === undefined;
  const vertices = new Map<ResourceSpec, Vertex<ResourceSpec>>();
  for (const item of specs) {
    const { toPrimaries, instance } = item;
    if (toPrimaries.length > 0 && instance === undefined && toPrimaries.every(isBinding))
      vertices.set(item, { item, after: [] });
  }
  for (const [{ toPrimaries }, { after }] of vertices) {
    for (const colocation of toPrimaries) {
      const vertex = vertices.get(scoringPrimary(colocation));
      if (vertex) after.push(vertex);
    }
  }
  const chained = new Set<ResourceSpec>();
  const isChained = (primary: ResourceSpec): boolean =>
    primary.toPrimaries.length === 0 || chained.has(primary);
  for (const dependent of inDependencyOrder([...vertices.values()])) {
    if (dependent.toPrimaries.every((colocation) => isChained(scoringPrimary(colocation))))
      chained.add(dependent);
  }
  return [...chained];
}
