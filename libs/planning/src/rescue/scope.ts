import type { Simulation } from '@berth/engine';
import { independentSets, problemFor, type Problem } from '../feasibility/problem';
import { nodesIn } from '../nodes';
import { troublesOf } from '../troubles';

/**
 * Resources in trouble, with all that rules tie them to. No other resource can stand in their way,
 * so the fewest moves for the cluster are the fewest for each scope, one after the other.
 */
export class Scope {
  private readonly included: ReadonlySet<string>;
  private readonly knownTroubles: ReadonlySet<string>;

  private constructor(
    readonly members: string[],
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
    const isShortOfRoom = troubles.some(({ reasons }) => reasons.some(({ code }) => code === 'capacity'));
    const sets = isShortOfRoom
      ? [[...new Set([...troubled, ...requirements.wanted])]]
      : independentSets(requirements, troubled);
    return sets.map((members) => new Scope(members, start, settles));
  }

  has(resource: string): boolean {
    return this.included.has(resource);
  }

  troubled(simulation: Simulation): string[] {
    return troublesOf(simulation).flatMap(({ resource }) => (this.has(resource) ? [resource] : []));
  }

  /** Nothing of it is in trouble, and nothing else has been put there. */
  isRescued(simulation: Simulation, settles: boolean): boolean {
    return (
      (settles || !this.mustSettle) &&
      simulation
        .standing()
        .troubles.every(
          ({ resource, kind }) =>
            this.knownTroubles.has(`${kind} ${resource}`) && (kind === 'error' || !this.has(resource)),
        )
    );
  }

  /** To place all of it that should run on the nodes that are left. */
  problem(simulation: Simulation): Problem {
    const requirements = simulation.requirements();
    const wanted = requirements.wanted.filter((id) => this.has(id));
    const problem = problemFor(requirements, wanted, nodesIn(simulation.cluster, 'online'));
    // A stopped resource on a fenced node needs another node too, but takes no room there.
    const stopped = this.troubled(simulation).filter((id) => !wanted.includes(id));
    const { confinements } = problemFor(requirements, stopped, problem.nodes);
    return {
      ...problem,
      wanted: [...wanted, ...stopped],
      confinements: [...problem.confinements, ...confinements],
    };
  }
}
