import type { Simulation } from '@berth/engine';
import { listOf, type Cluster, type ColocationRule } from '@berth/model';
import { uniq } from 'es-toolkit';
import { withShare } from '../context';
import { deleteRule } from '../edits';
import { enterMaintenance } from '../maintenance/drain';
import { awayAfterRoundTrip, homecoming } from '../maintenance/return';
import { nodesIn } from '../nodes';
import type { Instruction } from '../plan';
import { spread } from '../recipes/separations';
import { preventions } from '../rescue/prevention';
import { causesOf, curesOf, rulesBehind, troublesOf } from '../troubles';
import { pinnedGuests } from './guests';
import type { Check, Observation } from './observation';

/** The rules that keep as many resources apart as the cluster has nodes. */
function fullWidthRules(simulation: Simulation): { rule: string; resources: string[] }[] {
  const requirements = simulation.requirements();
  const wanted = new Set(requirements.wanted);
  return requirements.apart.flatMap(({ rules: [rule, ...others], resources }) => {
    const isFull = resources.filter((id) => wanted.has(id)).length === simulation.cluster.nodes.length;
    return rule !== undefined && others.length === 0 && isFull ? [{ rule, resources }] : [];
  });
}

export const oversizedSeparations: Check = ({ simulation }) => {
  const { cluster } = simulation;
  return fullWidthRules(simulation).map(({ rule: id, resources }) => ({
    code: 'blocks-all-maintenance',
    title: `${id} blocks all maintenance`,
    message: `It keeps ${resources.length} resources apart on ${cluster.nodes.length} nodes, so none of them can leave its node or be recovered.`,
    rules: [id],
    resources,
    proposals: () => {
      const rule = cluster.rules.find((other) => other.id === id);
      return rule?.type === 'colocation' && cluster.nodes.length > 2 ? [splitSeparation(cluster, rule)] : [];
    },
  }));
};

/** Several rules in place of one, each small enough to hold with a node out. */
export function splitSeparation(cluster: Cluster, { id, resources }: ColocationRule): Instruction[] {
  const known = new Set(cluster.resources.map((resource) => resource.id));
  const members = resources.filter((member) => known.has(member));
  if (cluster.nodes.length < 2 || members.length < 2) return [];
  const { changes, notes } = spread(cluster, { id, resources: members });
  return [
    { text: `Split ${id} into smaller rules. ${notes[0]}`, changes: [...deleteRule(id).changes, ...changes] },
  ];
}

/** Tries every node's maintenance, for what would stay on it and what would not return. */
export const maintenanceHazards: Check = ({ simulation, outcome }, context) => {
  const nodes = nodesIn(simulation.cluster, 'online');
  if (!outcome.quorate || nodes.length < 2) return [];
  const reported = new Set([
    ...troublesOf(simulation).map(({ resource }) => resource),
    ...pinnedGuests(simulation),
    ...fullWidthRules(simulation).flatMap(({ resources }) => resources),
  ]);
  const bonds = simulation.guests ? simulation.requirements().together : [];
  const paired = new Set(bonds.flatMap(({ resources }) => resources));
  const away = new Map<string, string[]>();
  const blocked = nodes.flatMap((node) => {
    if (context.budget.isSpent) return [];
    const entered = simulation.step(enterMaintenance(node).changes, { now: context.now });
    // Only `together` partners count: with failback off or stickiness, staying away is what was asked for.
    if (paired.size > 0 && entered.outcome.moves.some(({ resource }) => paired.has(resource))) {
      const partners = awayAfterRoundTrip(entered, node, context).filter((id) => paired.has(id));
      if (partners.length > 0) away.set(node, partners);
    }
    return stayingBehind(simulation, entered.next, node, reported);
  });
  return [...blocked, ...notReturning(simulation, away)];
};

function stayingBehind(
  before: Simulation,
  during: Simulation,
  node: string,
  reported: ReadonlySet<string>,
): Observation[] {
  const troubles = troublesOf(during).filter(({ resource }) => !reported.has(resource));
  if (troubles.length === 0) return [];
  const resources = troubles.map(({ resource }) => resource);
  return [
    {
      code: 'blocks-maintenance',
      title: `No node takes ${listOf(resources, 3)} during maintenance of ${node}`,
      message: causesOf(troubles),
      cures: curesOf(troubles),
      rules: rulesBehind(troubles),
      resources,
      proposals: (context) =>
        preventions(before, enterMaintenance(node).changes, withShare(context, 1 / 4)).map(
          ({ plan }) => plan,
        ),
    },
  ];
}

function notReturning(before: Simulation, away: ReadonlyMap<string, string[]>): Observation[] {
  if (away.size === 0) return [];
  const resources = [...away.values()].flat();
  const isAway = new Set(resources);
  const bonds = before.requirements().together.filter((bond) => bond.resources.some((id) => isAway.has(id)));
  return [
    {
      code: 'does-not-return',
      title: `${listOf(resources, 3)} would not return to ${listOf([...away.keys()], 3)} after maintenance`,
      message: 'Resources that are kept together hold each other on the node they moved to.',
      rules: uniq(bonds.flatMap(({ rules }) => rules)),
      resources,
      proposals: (later) => [homecoming(before, away, later)],
    },
  ];
}
