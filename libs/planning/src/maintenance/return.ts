import type { Simulation, Transition } from '@berth/engine';
import { INFINITY, listOf } from '@berth/model';
import { intersection, isSubset, uniq } from 'es-toolkit';
import type { Context } from '../context';
import { claimName, ruleIdsOf, rulesOf } from '../edits';
import { gentlestMove } from '../guests/moves';
import { MANAGER_TRAITS } from '../managers';
import { replay, type Instruction } from '../plan';
import { enterMaintenance, leaveMaintenance } from './drain';
import type { Absentee } from './schema';

const MOST_SINGLE_MOVES = 8;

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

/** What leaves a node for its maintenance and does not come back, with no help from an administrator. */
export function awayAfterRoundTrip(entered: Transition, node: string, { now }: Context): string[] {
  const ended = entered.next.step(leaveMaintenance(node).changes, { now });
  const moves = [...entered.outcome.moves, ...ended.outcome.moves].filter(
    ({ action }) => action !== 'offline',
  );
  const lastNodes = new Map(moves.map(({ resource, to }) => [resource, to]));
  const leavers = uniq(moves.filter(({ from }) => from === node).map(({ resource }) => resource));
  return leavers.filter((id) => lastNodes.get(id) !== node);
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
  if (MANAGER_TRAITS[start.cluster.manager].movesLeaveConstraints && resources.length > MOST_SINGLE_MOVES)
    return drawBack(start, resources, node, context);
  const plan: Instruction[] = [];
  let state = start;
  const places = start.placement();
  const home = new Set(resources.filter((id) => places[id]!.nodes.includes(node)));
  for (const resource of resources) {
    if (context.budget.isSpent) break;
    if (home.has(resource)) continue;
    const move = gentlestMove(state, resource, node);
    const moved = replay(state, [move], context);
    const lastNodes = new Map(moved?.moves.map((one) => [one.resource, one.to]));
    if (!moved?.settles || lastNodes.get(resource) !== node) continue;
    for (const [id, to] of lastNodes) if (to === node) home.add(id);
    plan.push(move);
    state = moved.end;
  }
  return plan;
}

/** On Pacemaker each move takes a run of the scheduler. Many are quicker as the preferences that they would leave. */
function drawBack(start: Simulation, resources: string[], node: string, context: Context): Instruction[] {
  const drawing = (ids: string[]): Instruction => ({
    text: `Move ${listOf(ids)} to ${node}, with a cli-prefer constraint for each.`,
    changes: ids.map((resource) => ({
      op: 'put-rule',
      rule: {
        type: 'scored-location',
        id: `cli-prefer-${resource}`,
        enabled: true,
        resource,
        role: 'Started',
        node,
        score: INFINITY,
      },
    })),
  });
  const arrivals = (ids: string[]): string[] => {
    const tried = replay(start, [drawing(ids)], context);
    if (!tried || tried.end.standing().troubles.length > start.standing().troubles.length) return [];
    const arrived = tried.moves.flatMap(({ resource, to }) => (to === node ? resource : []));
    return intersection(ids, arrived);
  };
  const places = start.placement();
  const single = resources.filter((id) => places[id]!.nodes.length === 1 && !places[id]!.promoted);
  const willing = arrivals(single);
  const works = willing.length > 0 && (willing.length === single.length || arrivals(willing).length > 0);
  return works ? [drawing(willing)] : [];
}

/**
 * Partners that are kept together hold each other on the node they fled to. A location rule that prefers
 * their own node outranks that. Gives such rules only if they move nothing now, and more returns with them.
 * `away` has, by node, what does not return to it.
 */
export function homecoming(
  start: Simulation,
  away: ReadonlyMap<string, string[]>,
  context: Context,
): Instruction[] {
  const { cluster } = start;
  if (!start.guests) return [];
  const placed = new Set(
    rulesOf(cluster).flatMap((rule) => (rule.type === 'location' && rule.enabled ? rule.resources : [])),
  );
  const { together, apart } = start.requirements();
  const paired = new Set(
    together.flatMap((bond) => (bond.resources.some((id) => placed.has(id)) ? [] : bond.resources)),
  );
  const separated = new Set(apart.flatMap((bond) => bond.resources));
  const taken = ruleIdsOf(cluster);
  const homes = [...away].flatMap(([node, resources]) => {
    const members = resources.filter((id) => paired.has(id) && !separated.has(id));
    return members.length > 0 ? { node, members, id: claimName(`home-${node}`, taken) } : [];
  });
  const [first] = homes;
  if (!first) return [];

  const step: Instruction = {
    text:
      homes.length === 1
        ? `Add ${first.id}, a non-strict location rule that prefers ${first.node} for ${listOf(first.members)}.`
        : `Add ${listOf(
            homes.map(({ id }) => id),
            3,
          )}: non-strict location rules that each prefer the node where their members are.`,
    changes: homes.map(({ id, node, members }) => ({
      op: 'put-rule',
      rule: { type: 'location', id, enabled: true, resources: members, nodes: { [node]: 0 }, strict: false },
    })),
  };
  const edited = replay(start, [step], context);
  if (!edited?.settles || edited.moves.length > 0) return [];
  const helps = homes.some(({ node, members }) => {
    const entered = edited.end.step(enterMaintenance(node).changes, { now: context.now });
    return !isSubset(awayAfterRoundTrip(entered, node, context), members);
  });
  return helps ? [step] : [];
}
