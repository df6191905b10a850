import type { Simulation } from '@berth/engine';
import type { LocationRule } from '@berth/model';
import { partition, uniq, without } from 'es-toolkit';
import { withShare, type SolverContext } from '../context';
import { ruleNamed, turnFailbackOff } from '../edits';
import { furtherNodes, widen } from '../feasibility/concessions';
import { nodesIn } from '../nodes';
import { replay, type Instruction } from '../plan';
import { combinations } from '../sets';
import { fewestMoves, type Found } from './moves';
import type { Scope } from './scope';
import { findTarget } from './target';

/** One edit for each preference that is given up. */
type Edits = Map<LocationRule, Instruction>;

/** The rules that hold members of a scope to some nodes, though others would be allowed. */
export function preferringRules(simulation: Simulation, scope: Scope): LocationRule[] {
  const { preferences } = simulation.requirements();
  return uniq(preferences.flatMap(({ resource, rule }) => (scope.has(resource) ? [rule] : [])))
    .map((id) => ruleNamed(simulation.cluster, id))
    .filter((rule) => rule?.type === 'location')
    .filter((rule) => onlineFurtherNodes(simulation, rule).length > 0);
}

function onlineFurtherNodes(simulation: Simulation, rule: LocationRule): string[] {
  return furtherNodes(simulation, rule, nodesIn(simulation.cluster, 'online'));
}

export function widenFully(simulation: Simulation, rule: LocationRule): Instruction {
  return widen(simulation, rule, onlineFurtherNodes(simulation, rule));
}

/** Gives up as few preferences as will do, each as mildly as will do. What rules demand still holds. */
export class PreferenceWidening {
  private proven = true;

  constructor(
    private readonly start: Simulation,
    private readonly scope: Scope,
    private readonly context: SolverContext,
  ) {}

  smallest(): Found {
    const rules = preferringRules(this.start, this.scope);
    const all = this.attempt(this.widened(rules));
    if (!all) return { plan: undefined, proven: this.proven };
    const [needed, optional] = partition(rules, (rule) => this.isHopeless(without(rules, rule)));
    for (let size = 0; size <= optional.length; size++) {
      for (const some of combinations(optional, size)) {
        if (this.context.budget.isSpent) return { plan: all, proven: false };
        const edits = this.widened([...needed, ...some]);
        const plan = this.attempt(edits);
        if (plan) return { proven: this.proven, plan: this.soften(edits, plan) };
      }
    }
    return { plan: all, proven: false };
  }

  private widened(rules: LocationRule[]): Edits {
    return new Map(rules.map((rule) => [rule, widenFully(this.start, rule)]));
  }

  /** Whether the solver proves that to widen just these rules cannot do. It spares most of the subsets. */
  private isHopeless(rules: LocationRule[]): boolean {
    if (this.context.budget.isSpent) return false;
    const changes = rules.flatMap((rule) => widenFully(this.start, rule).changes);
    const { next } = this.start.step(changes, { now: this.context.now });
    return findTarget(next, this.scope, this.context).isHopeless;
  }

  private attempt(edits: Edits): Instruction[] | undefined {
    const instructions = [...edits.values()];
    const edited = edits.size > 0 ? replay(this.start, instructions, this.context) : undefined;
    if (!edited) return undefined;
    if (this.scope.isRescued(edited.end, edited.settles)) return instructions;
    const { plan, proven } = fewestMoves(edited.end, this.scope, withShare(this.context, 1 / 8));
    if (!plan && !proven) this.proven = false;
    return plan && [...instructions, ...plan];
  }

  /** Swaps each edit for a milder one that needs no more steps. */
  private soften(edits: Edits, plan: Instruction[]): Instruction[] {
    let best = plan;
    for (const [rule, full] of edits) {
      const works = this.milderEdits(rule).some(({ edit, extraMoves }) => {
        const softer = this.context.budget.isSpent ? undefined : this.attempt(edits.set(rule, edit));
        if (!softer || softer.length > best.length + extraMoves) return false;
        best = softer;
        return true;
      });
      if (!works) edits.set(rule, full);
    }
    return best;
  }

  private milderEdits(rule: LocationRule): { edit: Instruction; extraMoves: number }[] {
    const held = this.start
      .requirements()
      .preferences.filter(({ rule: id, resource }) => id === rule.id && this.scope.has(resource));
    const further = onlineFurtherNodes(this.start, rule).filter((node) => !held[0]!.nodes.includes(node));
    const oneNode = further.map((node) => ({ edit: widen(this.start, rule, [node]), extraMoves: 0 }));
    // Failback changes one resource where the rule would change many, which is worth a move by hand.
    const oneResource = held.flatMap(({ resource, failback }) =>
      failback && rule.resources.length > 1 ? [{ edit: turnFailbackOff(resource), extraMoves: 1 }] : [],
    );
    return [...oneResource, ...oneNode];
  }
}
