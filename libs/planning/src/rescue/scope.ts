import type { Simulation } from '@berth/engine';
import type { Trouble } from '@berth/model';
import { independentSets, constraintsOn, type Constraints } from '../feasibility/constraints';
import { reachableNodes } from '../guests/moves';
import { nodesIn } from '../nodes';
import { lacksRoom, troublesOf } from '../troubles';
import { Dependencies } from './dependencies';

/**
 * Resources in trouble, with all that rules tie them to. No other resource can stand in their way,
 * so the fewest moves for the cluster are the fewest for each scope, one after the other.
 */
export class Scope {
  private readonly included: ReadonlySet<string>;
  private readonly knownTroubles: ReadonlySet<string>;

  private constructor(
    readonly members: string[],
    readonly dependencies: Dependencies,
    start: Simulation,
    private readonly mustSettle: boolean,
  ) {
    this.included = new Set(members);
    this.knownTroubles = new Set(
      start.standing().troubles.map(({ resource, kind }) => `${kind} ${resource}`),
    );
  }

  /** `settles`: whether the cluster came to rest, which a rescue must then keep so. */
  static around(start: Simulation, settles: boolean): Scope[] {
    const troubles = troublesOf(start);
    const troubled = troubles.map(({ resource }) => resource);
    const requirements = start.requirements();
    const dependencies = new Dependencies(start);
    const sets = lacksRoom(troubles)
      ? [Object.keys(start.placement())]
      : independentSets(requirements, troubled, dependencies.tiesAround(troubled));
    return sets.map((members) => new Scope(members, dependencies, start, settles));
  }

  has(resource: string): boolean {
    return this.included.has(resource);
  }

  troubled(simulation: Simulation): string[] {
    return troublesOf(simulation).flatMap(({ resource }) => (this.has(resource) ? [resource] : []));
  }

  /** Nothing of it is in trouble, and nothing else has been put there. */
  isRescued(simulation: Simulation, settles: boolean): boolean {
    return (settles || !this.mustSettle) && this.objections(simulation).length === 0;
  }

  /** The troubles that keep a state from being a rescue. */
  objections(simulation: Simulation): Trouble[] {
    return simulation
      .standing()
      .troubles.filter(
        ({ resource, kind }) =>
          !this.knownTroubles.has(`${kind} ${resource}`) || (kind !== 'error' && this.has(resource)),
      );
  }

  /** To place all of it that should run on the nodes that are left. */
  constraints(simulation: Simulation): Constraints {
    const requirements = simulation.requirements();
    const wanted = requirements.wanted.filter((id) => this.has(id));
    const constraints = constraintsOn(requirements, wanted, nodesIn(simulation.cluster, 'online'));
    // A stopped resource on a fenced node needs another node too, but takes no room there.
    const stopped = this.troubled(simulation).filter((id) => !wanted.includes(id));
    const { confinements } = constraintsOn(requirements, stopped, constraints.nodes);
    return {
      ...constraints,
      wanted: [...wanted, ...stopped],
      confinements: [
        ...[...constraints.confinements, ...confinements].filter(({ yieldsToMove }) => !yieldsToMove),
        ...[...wanted, ...stopped].flatMap((resource) => {
          const nodes = reachableNodes(simulation, resource, constraints.nodes);
          return nodes.length < constraints.nodes.length ? { rules: [], resource, nodes } : [];
        }),
      ],
    };
  }
}
