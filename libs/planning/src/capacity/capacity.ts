import type { Simulation } from '@berth/engine';
import { countOf, DEFAULT_WARNING_LEVEL, LIMITS, listOf, Refusal, type ClusterNode } from '@berth/model';
import { compact, omit, range, sortBy, uniq } from 'es-toolkit';
import { settle, type Context } from '../context';
import { claimName } from '../edits';
import { nodeNamed, nodesOf } from '../nodes';
import { toPlan } from '../plan';
import { countScenarios } from '../resilience/sweep';
import { describeUnproven } from '../resilience/verdict';
import { allocatable } from '../standby/amounts';
import type { Obstacle } from './obstacle';
import type { Capacity, CapacityOptions } from './schema';
import { CapacitySearch, type NewNodes, type SearchResult } from './search';

/** What marks further nodes, beside their size. */
export interface NodeLabels {
  prefix: string;
  attributes?: Record<string, string>;
}

export function smallestOf(nodes: readonly ClusterNode[]): ClusterNode | undefined {
  return sortBy(nodes, [
    (node) => allocatable(node).bytes ?? Infinity,
    (node) => allocatable(node).millicores ?? Infinity,
  ])[0];
}

/** The fewest further nodes, and the moves onto them, with which any failures leave all running and no node too full. */
export function planCapacity(
  simulation: Simulation,
  options: CapacityOptions & { labels?: NodeLabels },
  context: Context,
): Capacity {
  const { failures = 1, growth = 0, warningLevel = DEFAULT_WARNING_LEVEL, like } = options;
  countScenarios(simulation.cluster, { failures });
  const settled = settle(simulation, context);
  const model = like === undefined ? smallestOf(nodesOf(settled.cluster)) : nodeNamed(settled.cluster, like);
  if (!model) throw new Refusal('no-nodes', 'The cluster has no node to model further ones on.');

  const present = settled.standing();
  const blank = {
    ...toPlan([]),
    add: null,
    moves: 0,
    unhelped: [],
    rules: [],
    unsupported: present.unsupported,
  };
  if (present.hazards.length > 0) {
    const message = ['Further nodes do not help.', ...present.hazards.map((hazard) => hazard.message)].join(
      ' ',
    );
    return { ...blank, outcome: 'useless', message };
  }

  // To grow every load by some percent is to lower the level by as much.
  const goal = { failures, level: warningLevel / (1 + growth / 100) };
  const search = new CapacitySearch(
    settled,
    goal,
    (count) => newNodes(settled, model, count, options),
    context,
  );
  const result = search.run();
  const { obstacles } = search;
  const answer = {
    ...blank,
    unhelped: obstacles.flatMap(({ resources }) => resources),
    rules: uniq(obstacles.flatMap(({ rules }) => rules)),
    ...(obstacles[0] && { obstacle: obstacles[0].scenario }),
  };
  if (result.kind === 'useless')
    return {
      ...answer,
      outcome: 'useless',
      message: obstacles.findLast(({ resources }) => resources.length === 0)!.message,
    };
  if (result.kind === 'cut-short') {
    const limit = context.budget.isSpent
      ? 'The time limit came first'
      : `A cluster has at most ${LIMITS.nodes} nodes`;
    return {
      ...answer,
      outcome: 'unknown',
      message: `${limit}. It takes at least ${countOf(result.atLeast, 'further node')}.`,
    };
  }

  const [add, moves] = [result.nodes.names.length, result.moves.length];
  // A new node's own bridges and storage are for its administrator to set up, so only what is unknown now counts.
  const unproven = describeUnproven({ ...present, troubles: result.end.standing().troubles });
  const message = compact([describeResult(result, options, obstacles), unproven]).join(' ');
  if (add + moves > 0) {
    const plan = toPlan([...(add > 0 ? [result.nodes] : []), ...result.moves]);
    return { ...answer, ...plan, outcome: add > 0 ? 'add' : 'move', add, moves, message };
  }
  if (obstacles.length > 0) return { ...answer, outcome: 'useless', message };
  return unproven
    ? { ...answer, outcome: 'unknown', message }
    : { ...answer, outcome: 'enough', add, message };
}

function newNodes(
  { cluster }: Simulation,
  model: ClusterNode,
  count: number,
  { cpus, memory, labels = { prefix: 'new' } }: CapacityOptions & { labels?: NodeLabels },
): NewNodes {
  const taken = new Set(nodesOf(cluster).map(({ name }) => name));
  const names = range(count).map((index) => claimName(`${labels.prefix}-${index + 1}`, taken));
  const given = { ...(cpus && { cpus }), ...(memory && { memory }) };
  const size =
    'utilization' in model ? { utilization: model.utilization } : { cpus: model.cpus, memory: model.memory };
  const attributes = { ...omit(model.attributes, ['standby', 'maintenance']), ...labels.attributes };
  return {
    names,
    text: `Add ${listOf(names)}, ${cpus || memory ? 'of the size given' : `as large as ${model.name}`}.`,
    changes: names.map((name) => ({ op: 'add-node', node: { name, attributes, ...size, ...given } })),
  };
}

function describeResult(
  { nodes, moves, isSized }: Extract<SearchResult, { kind: 'found' }>,
  { failures = 1, growth = 0 }: CapacityOptions,
  obstacles: Obstacle[],
): string {
  const [add, move] = [countOf(nodes.names.length, 'node'), countOf(moves.length, 'resource')];
  const action =
    nodes.names.length > 0
      ? `Add ${add}${moves.length > 0 ? `, and move ${move}` : ''}.`
      : `No further node is needed${obstacles.length > 0 ? ' for the rest' : ''}${moves.length > 0 ? `, if you move ${move}` : ''}.`;
  const events = failures === 1 ? 'one failure' : `${failures} failures`;
  const room = `no node passes the warning level after any ${events}${growth > 0 ? `, with ${growth}% more load` : ''}`;
  const [first] = obstacles;
  const others = obstacles.slice(1).flatMap(({ resources }) => resources);
  const unhelped = first ? [first.message, others.length > 0 && `Nor do they help ${listOf(others)}.`] : [];
  const changes = nodes.names.length + moves.length > 0;
  const effect = `${changes ? 'Then' : 'As it is,'} ${room}.`;
  return compact([
    ...(changes ? [action, effect, ...unhelped] : [...unhelped, action, effect]),
    !isSized && 'Some sizes are unknown, so the nodes may be fuller than Berth can tell.',
  ]).join(' ');
}
