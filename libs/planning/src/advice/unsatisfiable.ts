import type { Simulation } from '@berth/engine';
import { listOf } from '@berth/model';
import { intersection } from 'es-toolkit';
import type { SolverContext } from '../context';
import { solvePlacement } from '../feasibility/placement';
import { concessions } from '../feasibility/concessions';
import { findContradiction } from '../feasibility/contradiction';
import { breaches, independentSets, constraintsOn, type Constraints } from '../feasibility/constraints';
import { nodesIn } from '../nodes';
import { lacksRoom } from '../troubles';
import { alternatives, type Check, type Observation } from './observation';

/** Rules that the manager accepts, but that no placement meets even with every node online. */
export const unsatisfiableRules: Check = ({ simulation }, context) =>
  doubtfulSets(simulation).flatMap((resources) => {
    const constraints = withEveryNode(simulation, resources);
    return solvePlacement(constraints, context) === 'infeasible'
      ? [observe(simulation, constraints, context)]
      : [];
  });

/** Resources that run as their rules ask are the proof that they can. Only the others need the solver. */
function doubtfulSets(simulation: Simulation): string[][] {
  const requirements = simulation.requirements();
  const placement = simulation.placement();
  const nodeOf = (id: string): string | undefined =>
    placement[id]?.state === 'running' ? placement[id].nodes[0] : undefined;
  const idle = requirements.wanted.filter((id) => nodeOf(id) === undefined);
  const breaking = breaches(withEveryNode(simulation, requirements.wanted), nodeOf).flat();
  if (lacksRoom(simulation.standing().troubles)) return [requirements.wanted];
  return independentSets(requirements, [...idle, ...breaking]);
}

function withEveryNode(simulation: Simulation, resources: readonly string[]): Constraints {
  const requirements = simulation.requirements();
  const nodes = nodesIn(simulation.cluster, 'online', 'maintenance', 'offline');
  return constraintsOn(requirements, intersection(resources, requirements.wanted), nodes);
}

function observe(simulation: Simulation, constraints: Constraints, context: SolverContext): Observation {
  const { rules, resources, minimal, message } = findContradiction(constraints, context);
  const caveat = minimal
    ? ''
    : ' The time limit came before Berth could tell whether fewer of them already clash.';
  return {
    code: 'unsatisfiable',
    title:
      rules.length > 0 ? `No placement satisfies ${listOf(rules, 3)}` : 'No placement holds every resource',
    message: message + caveat,
    rules,
    resources,
    *proposals() {
      for (const id of rules) yield* alternatives(concessions(simulation, id, constraints.nodes, resources));
    },
    isCured: ({ end }, later) => typeof solvePlacement(withEveryNode(end, resources), later) !== 'string',
  };
}
