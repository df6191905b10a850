import { sumBy } from 'es-toolkit';
import type { SolverContext } from '../context';
import { connected } from '../sets';
import type { Constraints } from './constraints';
import type { Row, Unsolved } from './solver';

export interface Solution {
  nodeOf: Map<string, string>;
  cost: number;
}

/** What it costs to put resources that stay together on a node. Infinity rules it out. */
export type Price = (resources: string[], node: string) => number;

/** One variable of the program: these resources go to this node. */
interface Option {
  resources: string[];
  node: string;
  cost: number;
}

/** The cheapest placement that meets every requirement. */
export function solvePlacement(
  constraints: Constraints,
  context: SolverContext,
  price: Price = () => 0,
): Solution | Unsolved {
  const optionsByUnit = listOptions(constraints, price);
  if (optionsByUnit.some((options) => options.length === 0)) return 'infeasible';
  const options = optionsByUnit.flat();
  if (options.length === 0) return { nodeOf: new Map(), cost: 0 };

  const costs = options.map(({ cost }) => cost);
  const picks = context.solver.solve(costs, listRows(constraints, optionsByUnit), context.budget);
  if (typeof picks === 'string') return picks;
  const picked = options.filter((_, column) => picks[column]);
  return {
    nodeOf: new Map(picked.flatMap(({ resources, node }) => resources.map((id) => [id, node] as const))),
    cost: sumBy(picked, ({ cost }) => cost),
  };
}

function listOptions({ wanted, together, confinements, nodes }: Constraints, price: Price): Option[][] {
  const allowed = new Map(wanted.map((id) => [id, nodes]));
  for (const { resource, nodes: only } of confinements) {
    allowed.set(
      resource,
      allowed.get(resource)!.filter((node) => only.includes(node)),
    );
  }
  const units = connected(
    wanted,
    together.map(({ resources }) => resources),
  );
  return units.map((resources) =>
    nodes
      .filter((node) => resources.every((id) => allowed.get(id)!.includes(node)))
      .map((node) => ({ resources, node, cost: price(resources, node) }))
      .filter(({ cost }) => cost < Infinity),
  );
}

function listRows({ nodes, wanted, apart, capacities }: Constraints, optionsByUnit: Option[][]): Row[] {
  const columnsOn = new Map(nodes.map((node) => [node, new Map<string, number>()]));
  let column = 0;
  const oneNodeEach = optionsByUnit.map((options): Row => {
    const weights = new Map<number, number>();
    for (const { resources, node } of options) {
      for (const id of resources) columnsOn.get(node)!.set(id, column);
      weights.set(column++, 1);
    }
    return { weights, least: 1, most: 1 };
  });

  const limit = (node: string, resources: string[], weigh: (id: string) => number, most: number): Row => {
    const weights = new Map<number, number>();
    for (const id of resources) {
      const there = columnsOn.get(node)!.get(id);
      if (there !== undefined && weigh(id) !== 0) weights.set(there, (weights.get(there) ?? 0) + weigh(id));
    }
    return { weights, most };
  };
  const limits = nodes.flatMap((node) => [
    ...apart.map(({ resources }) => limit(node, resources, () => 1, 1)),
    ...capacities.map(({ byNode, byResource }) =>
      limit(node, wanted, (id) => byResource[id] ?? 0, byNode[node] ?? 0),
    ),
  ]);
  return [...oneNodeEach, ...limits.filter(({ weights }) => weights.size > 0)];
}
