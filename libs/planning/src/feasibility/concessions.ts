import type { Simulation } from '@berth/engine';
import { listOf, ruleMembers, type LocationRule } from '@berth/model';
import { intersection, omit } from 'es-toolkit';
import { disable, editLocation, putRule, ruleNamed, takeOut } from '../edits';
import { commonStartNodes } from '../guests/exposure';
import { roomiestFirst } from '../guests/room';
import type { Instruction } from '../plan';
import { connected } from '../sets';

/**
 * Ways to give way on one rule, the mildest first. They are proposals, for the caller to try out.
 * `nodes` are those that are left, and `troubled` the resources that find none.
 */
export function concessions(
  simulation: Simulation,
  id: string,
  nodes: readonly string[],
  troubled: readonly string[],
): Instruction[] {
  const { cluster } = simulation;
  const rule = ruleNamed(cluster, id);
  if (!rule) return [];
  if (rule.type === 'location') {
    const further = furtherNodes(simulation, rule, nodes);
    const loosened = editLocation(cluster, { ...rule, strict: false }, (name) => `Make ${name} non-strict.`);
    return [
      ...further.map((node) => widen(simulation, rule, [node])),
      ...(rule.strict && !startNodesUnder(simulation, rule) ? [loosened] : []),
      ...(further.length > 1 ? [widen(simulation, rule, further)] : []),
    ];
  }
  const members = ruleMembers(rule);
  const leavers =
    rule.type === 'colocation' && members.length > 2 ? members.filter((one) => troubled.includes(one)) : [];
  return [...leavers.map((member) => takeOut(id, [member])), disable(rule)];
}

/** Those of the nodes that a rule leaves out and could take in, the roomiest first. */
export function furtherNodes(simulation: Simulation, rule: LocationRule, nodes: readonly string[]): string[] {
  const unlisted = nodes.filter((node) => Object.hasOwn(rule.nodes, node) === (rule.affinity === 'negative'));
  return roomiestFirst(simulation, rule.resources[0]!, usableBy(simulation, rule, unlisted));
}

/** Those of the nodes on which every guest that a rule places could start. */
export function usableBy(simulation: Simulation, rule: LocationRule, nodes: readonly string[]): string[] {
  return intersection(nodes, startNodesUnder(simulation, rule) ?? nodes);
}

function startNodesUnder(simulation: Simulation, { resources }: LocationRule): string[] | undefined {
  const together = simulation.requirements().together.map((bond) => bond.resources);
  const known = simulation.placement();
  const placed = connected(resources, together).flat();
  return commonStartNodes(
    simulation,
    placed.filter((id) => Object.hasOwn(known, id)),
  );
}

/** Lets a rule's members run on further nodes, as readily as on the least of those it lists. */
export function widen(simulation: Simulation, rule: LocationRule, added: readonly string[]): Instruction {
  if (rule.affinity === 'negative') {
    const kept = omit(rule.nodes, added);
    if (Object.keys(kept).length === 0) return disable(rule);
    return putRule({ ...rule, nodes: kept }, `Stop avoiding ${listOf(added)} in ${rule.id}.`);
  }
  const priority = Math.min(...Object.values(rule.nodes));
  const nodes = { ...rule.nodes, ...Object.fromEntries(added.map((node) => [node, priority])) };
  // A strict rule often stands for something that Berth knows nothing of, such as a licence or a cable.
  const proviso = rule.strict ? ', if its members can run there' : '';
  const describe = (name: string): string => `Add ${listOf(added.toSorted())} to ${name}${proviso}.`;
  return editLocation(simulation.cluster, { ...rule, nodes }, describe);
}
