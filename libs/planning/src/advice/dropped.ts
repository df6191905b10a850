import type { Simulation } from '@berth/engine';
import { listOf, type Cluster, type Conflict, type LocationRule, type Rule } from '@berth/model';
import { intersection, mapValues, pickBy } from 'es-toolkit';
import { deleteRule, disable, editLocation, ruleNamed, takeOut } from '../edits';
import { usableBy, widen } from '../feasibility/concessions';
import { nodesIn } from '../nodes';
import type { Instruction } from '../plan';
import { splitSeparation } from './maintenance';
import { alternatives, type Check } from './observation';

export const droppedRules: Check = ({ simulation, outcome }) =>
  outcome.conflicts.map((conflict) => ({
    code: 'dropped-rule',
    title: `The manager drops ${listOf(conflict.rules, 3)}`,
    message: `${conflict.message} ${conflict.fix}`,
    rules: conflict.rules,
    resources: conflict.resources,
    *proposals() {
      const rules = conflict.rules.flatMap((id) => ruleNamed(simulation.cluster, id) ?? []);
      yield* repairs(simulation, conflict, rules);
      yield* alternatives(rules.map((rule) => (rules.length > 1 ? disable(rule) : deleteRule(rule.id))));
    },
    isCured: ({ end }) =>
      !end
        .standing()
        .conflicts.some(
          ({ code, rules }) => code === conflict.code && rules.every((id) => conflict.rules.includes(id)),
        ),
  }));

/** Edits that keep as much of what the rules say as the conflict allows. */
function repairs(simulation: Simulation, { code, resources }: Conflict, rules: Rule[]): Instruction[][] {
  const { cluster } = simulation;
  const locations = rules.filter((rule) => rule.type === 'location');
  const colocations = rules.filter((rule) => rule.type === 'colocation');
  const separations = colocations.filter(({ affinity }) => affinity === 'separate');
  const stored = new Set(cluster.rules.map(({ id }) => id));
  const release = (rule: LocationRule): Instruction[] =>
    stored.has(rule.id) ? [takeOut(rule.id, intersection(rule.resources, resources))] : [];

  switch (code) {
    case 'several-locations':
    case 'together-in-several-locations':
      return locations.map((kept) => locations.flatMap((rule) => (rule === kept ? [] : release(rule))));
    case 'more-members-than-nodes':
      return separations.map((rule) => splitSeparation(cluster, rule));
    case 'together-and-separate':
      return separations.map((rule) => {
        const leavers = resources.slice(1);
        return [rule.resources.length - leavers.length > 1 ? takeOut(rule.id, leavers) : deleteRule(rule.id)];
      });
    case 'colocation-with-priorities': {
      const ranked = locations.filter(({ nodes }) => new Set(Object.values(nodes)).size > 1);
      return [
        ranked.map((rule) => level(cluster, rule)),
        ranked.map((rule) => keepBest(cluster, rule)),
        ranked.flatMap(release),
      ];
    }
    case 'too-few-nodes-to-separate': {
      const nodes = nodesIn(cluster, 'online', 'maintenance', 'offline');
      const unlisted = nodes.filter((node) =>
        locations.every((rule) => Object.hasOwn(rule.nodes, node) === (rule.affinity === 'negative')),
      );
      const missing = resources.length - (nodes.length - unlisted.length);
      const usable = locations.reduce((nodes, rule) => usableBy(simulation, rule, nodes), unlisted);
      return missing > usable.length
        ? []
        : [locations.map((rule) => widen(simulation, rule, usable.slice(0, missing)))];
    }
    default:
      return [];
  }
}

function level(cluster: Cluster, rule: LocationRule): Instruction {
  const nodes = mapValues(rule.nodes, () => 0);
  return editLocation(cluster, { ...rule, nodes }, (name) => `Give all nodes of ${name} the same priority.`);
}

function keepBest(cluster: Cluster, rule: LocationRule): Instruction {
  const top = Math.max(...Object.values(rule.nodes));
  const nodes = pickBy(rule.nodes, (priority) => priority === top) as Record<string, number>;
  return editLocation(
    cluster,
    { ...rule, nodes },
    (name) => `List only ${listOf(Object.keys(nodes))} in ${name}.`,
  );
}
