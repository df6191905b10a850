import type { Simulation } from '@berth/engine';
import { listOf, type LocationRule } from '@berth/model';
import { uniq } from 'es-toolkit';
import type { Context } from '../context';
import { claimName, putRule, ruleIdsOf, rulesOf } from '../edits';
import { gentlestMove } from '../guests/moves';
import { replay, type Instruction } from '../plan';
import { enterMaintenance, leaveMaintenance } from './drain';
import type { Absentee } from './schema';

/** What ran on a node before, or had already left it for maintenance, and now runs elsewhere. */
export function absentees(before: Simulation, after: Simulation, node: string): string[] {
  const { cluster } = before;
  const evacuated =
    cluster.manager === 'proxmox'
      ? cluster.resources.filter(({ status }) => status?.maintenanceNode === node)
      : [];
  const earlier = before.placement();
  const present = cluster.resources.filter(({ id }) => earlier[id]?.nodes.includes(node));
  const places = after.placement();
  return uniq([...present, ...evacuated].map(({ id }) => id)).filter(
    (id) => places[id]?.state === 'running' && !places[id].nodes.includes(node),
  );
}

/** The cluster after a node's maintenance, with no help from an administrator. */
function afterRoundTrip(start: Simulation, node: string, { now }: Context): Simulation {
  const during = start.step(enterMaintenance(node).changes, { now }).next;
  return during.step(leaveMaintenance(node).changes, { now }).next;
}

/** One step explains them all, where Pacemaker would need a run for each. */
export function explainAbsences(
  after: Simulation,
  resources: string[],
  home: string,
  { now }: Context,
): Absentee[] {
  if (resources.length === 0) return [];
  return after.step([], { now, explain: resources }).explanations.map(({ resource, summary, verdicts }) => {
    const [refusal] = verdicts.find(({ node }) => node === home)?.refusals ?? [];
    return { resource, node: after.placement()[resource]!.nodes[0]!, why: refusal?.message ?? summary };
  });
}

/** Manual moves back to a node, for those that the manager lets go there and leaves there. */
export function bringBack(
  start: Simulation,
  resources: string[],
  node: string,
  context: Context,
): Instruction[] {
  const plan: Instruction[] = [];
  let state = start;
  const isHome = (simulation: Simulation, id: string): boolean =>
    simulation.placement()[id]!.nodes.includes(node);
  for (const resource of resources) {
    if (context.budget.isSpent) break;
    if (isHome(state, resource)) continue;
    const move = gentlestMove(state, resource, node);
    const moved = replay(state, [move], context);
    if (!moved?.settles || !isHome(moved.end, resource)) continue;
    plan.push(move);
    state = moved.end;
  }
  return plan;
}

/**
 * Partners that are kept together hold each other on the node they fled to. A location rule that prefers
 * their own node outranks that. Gives one only if it moves nothing now, and more returns with it.
 */
export function homecoming(
  start: Simulation,
  resources: string[],
  node: string,
  context: Context,
): Instruction[] {
  const { cluster } = start;
  if (cluster.manager !== 'proxmox') return [];
  const placed = new Set(
    rulesOf(cluster).flatMap((rule) => (rule.type === 'location' && rule.enabled ? rule.resources : [])),
  );
  const { together, apart } = start.requirements();
  const paired = new Set(
    together.flatMap((bond) => (bond.resources.some((id) => placed.has(id)) ? [] : bond.resources)),
  );
  const separated = new Set(apart.flatMap((bond) => bond.resources));
  const members = resources.filter((id) => paired.has(id) && !separated.has(id));
  if (members.length === 0) return [];

  const id = claimName(`home-${node}`, ruleIdsOf(cluster));
  const rule: LocationRule = {
    type: 'location',
    id,
    enabled: true,
    resources: members,
    nodes: { [node]: 0 },
    strict: false,
  };
  const plan = [
    putRule(rule, `Add ${id}, a non-strict location rule that prefers ${node} for ${listOf(members)}.`),
  ];
  const edited = replay(start, plan, context);
  if (!edited?.settles || edited.moves.length > 0) return [];
  const stillAway = absentees(edited.end, afterRoundTrip(edited.end, node, context), node);
  return stillAway.length < resources.length ? plan : [];
}
