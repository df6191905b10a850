import type { PlacementUnit, Simulation } from '@berth/engine';
import { uniq } from 'es-toolkit';

/** Which units can decide the fate of which, through rules that the solver has no form for. */
export class Dependencies {
  readonly units: PlacementUnit[];
  private readonly byId: Map<string, PlacementUnit>;
  private readonly byResource: Map<string, PlacementUnit>;
  private readonly followers = new Map<PlacementUnit, PlacementUnit[]>();

  constructor(private readonly simulation: Simulation) {
    this.units = simulation.requirements().placementUnits?.() ?? [];
    this.byId = new Map(this.units.map((unit) => [unit.id, unit]));
    this.byResource = new Map(this.units.flatMap((unit) => unit.resources.map((id) => [id, unit])));
    for (const unit of this.units) this.followers.set(unit, []);
    for (const unit of this.units) {
      for (const { on, isDemand, isByNode } of unit.influences) {
        for (const id of isDemand && isByNode ? on : []) this.followers.get(this.byId.get(id)!)!.push(unit);
      }
    }
  }

  unitsWith(resources: readonly string[]): PlacementUnit[] {
    return uniq(resources.flatMap((id) => this.byResource.get(id) ?? []));
  }

  /** False for a clone that runs on every node, in the same role. */
  hasChoice({ copies, promoted }: PlacementUnit): boolean {
    return promoted > 0 || copies < this.simulation.cluster.nodes.length;
  }

  /** Its choice of nodes decides where others may run. */
  leads(unit: PlacementUnit): boolean {
    return this.hasChoice(unit) && this.followers.get(unit)!.length > 0;
  }

  /** The unit, and all that it depends on, directly or not. */
  upstream(unit: PlacementUnit): Set<PlacementUnit> {
    return reachableFrom(unit, (one) => this.neededBy(one));
  }

  /** For each resource: what it depends on, and what would have to go along if any of that moved. */
  tiesAround(resources: readonly string[]): string[][] {
    const placement = this.simulation.placement();
    const neighbours = (unit: PlacementUnit): PlacementUnit[] => [
      ...this.neededBy(unit),
      ...(this.leads(unit) ? this.followers.get(unit)! : []),
    ];
    return this.unitsWith(resources).map((unit) =>
      [...reachableFrom(unit, neighbours)].flatMap((one) => one.resources).filter((id) => id in placement),
    );
  }

  private neededBy({ influences }: PlacementUnit): PlacementUnit[] {
    return influences.flatMap(({ on }) => on.map((id) => this.byId.get(id)!));
  }
}

function reachableFrom(
  start: PlacementUnit,
  neighbours: (unit: PlacementUnit) => PlacementUnit[],
): Set<PlacementUnit> {
  const reached = new Set([start]);
  for (const unit of reached) for (const other of neighbours(unit)) reached.add(other);
  return reached;
}

export function rulesOn(units: readonly PlacementUnit[], kind: 'demands' | 'wishes'): string[] {
  const influences = units.flatMap((unit) => unit.influences);
  const demands = new Set(influences.flatMap(({ rule, isDemand }) => (isDemand ? (rule ?? []) : [])));
  if (kind === 'demands') return [...demands];
  return uniq(influences.flatMap(({ rule }) => rule ?? [])).filter((id) => !demands.has(id));
}
