import type { Simulation } from '@berth/engine';
import type { SolverContext } from '../context';
import { solvePlacement, type Solution, type Price } from '../feasibility/placement';
import { breaches, constraintsOn } from '../feasibility/constraints';
import type { Unsolved } from '../feasibility/solver';
import { MANAGER_TRAITS } from '../managers';
import { connected } from '../sets';
import { resourcesIn } from '../troubles';
import type { Scope } from './scope';

/** Where manual moves might take a scope. */
export interface Target {
  /** The closest placement that the manager would leave alone. Its cost is the resources' manual moves. */
  closest: Solution | Unsolved;
  /** It is proven that no moves rescue the scope. */
  isHopeless: boolean;
  /** It is proven that no plan is shorter than the cost. */
  isLeast: boolean;
}

export function findTarget(simulation: Simulation, scope: Scope, context: SolverContext): Target {
  const [constraints, requirements] = [scope.constraints(simulation), simulation.requirements()];
  const troubled = new Set(scope.troubled(simulation));
  const placement = simulation.placement();
  const restingNode = (id: string): string | undefined =>
    troubled.has(id) ? undefined : placement[id]?.nodes[0];
  const { preferred, pulledBack } = readPreferences(simulation, scope);
  const isPreferred = (id: string, node: string): boolean => preferred.get(id)?.includes(node) ?? true;
  const waiting = waitingToGoHome(simulation);
  const movesByItself = (id: string): boolean => {
    const node = restingNode(id);
    return node === undefined || waiting.has(id) || (pulledBack.has(id) && !isPreferred(id, node));
  };
  const price: Price = (unit, node) => {
    if (unit.some((id) => restingNode(id) === node)) return 0;
    if (unit.every((id) => pulledBack.has(id) && !isPreferred(id, node))) return Infinity;
    return unit.some(movesByItself) ? 0 : 1;
  };

  // A stranded resource only ever recovers to a preferred node, wherever it may be moved afterwards.
  const resting = constraints.wanted.filter((id) => !troubled.has(id));
  const canNeverRecover = (stranded: string): boolean => {
    const moment = constraintsOn(requirements, [...resting, stranded], constraints.nodes);
    const priced: Price = (unit, node) =>
      unit.includes(stranded) && !isPreferred(stranded, node) ? Infinity : price(unit, node);
    return solvePlacement(moment, context, priced) === 'infeasible';
  };
  // Where it stays on that node and keeps running, the closest placement already accounts for this.
  const onlyPassesThrough = (id: string): boolean =>
    !requirements.wanted.includes(id) || (preferred.has(id) && !pulledBack.has(id));
  const isStuck = resourcesIn(simulation.standing().troubles, 'stranded').some(
    (id) => scope.has(id) && onlyPassesThrough(id) && canNeverRecover(id),
  );

  const closest = solvePlacement(constraints, context, price);
  const { cluster } = simulation;
  const isRebalanced = cluster.manager === 'proxmox' && cluster.options['auto-rebalance'];
  const isFaithful = !isRebalanced && breaches(constraints, restingNode).length === 0;
  return {
    closest,
    isHopeless: isFaithful && (closest === 'infeasible' || isStuck),
    isLeast: isFaithful && !MANAGER_TRAITS[cluster.manager].placesAfresh,
  };
}

/** Each member's preferred nodes, and the members that no manual move can keep away from them. */
function readPreferences(
  simulation: Simulation,
  scope: Scope,
): { preferred: Map<string, string[]>; pulledBack: Set<string> } {
  const { preferences, together } = simulation.requirements();
  const own = preferences.filter(({ resource }) => scope.has(resource));
  // One member without failback can be moved, and takes its whole set along.
  const movable = connected(
    own.flatMap(({ resource, failback }) => (failback ? [] : [resource])),
    together.map(({ resources }) => resources),
  ).flat();
  return {
    preferred: new Map(own.map(({ resource, nodes }) => [resource, nodes])),
    pulledBack: new Set(own.flatMap(({ resource }) => (movable.includes(resource) ? [] : [resource]))),
  };
}

/** Those that left a node for maintenance, and return as soon as nothing bars it. */
function waitingToGoHome({ cluster }: Simulation): Set<string> {
  if (cluster.manager !== 'proxmox') return new Set();
  const online = new Set(cluster.nodes.flatMap(({ name, state }) => (state === 'online' ? [name] : [])));
  return new Set(
    cluster.resources.flatMap(({ id, status }) => (online.has(status?.maintenanceNode ?? '') ? [id] : [])),
  );
}
