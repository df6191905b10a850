import { countOf, listOf, Refusal, type Change, type Cluster } from '@berth/model';
import { intersection, range } from 'es-toolkit';
import { claimName, ruleIdsOf } from '../edits';
import type { Instruction } from '../plan';
import type { RecipeOf } from './schema';

const MOST_PAIRS = 1000;

export interface Written extends Instruction {
  notes: string[];
}

/** A `separate` rule cannot have more members than there are nodes, but several smaller ones can. */
export function spread(
  cluster: Cluster,
  { id, resources, over }: Omit<RecipeOf<'spread'>, 'recipe'>,
): Written {
  const nodes = cluster.nodes.length;
  const width = over ?? Math.max(2, nodes - 1);
  if (width > nodes) {
    throw new Refusal(
      'too-few-nodes',
      `The cluster has ${countOf(nodes, 'node')}, too few to spread over ${width}.`,
    );
  }
  const perNode = Math.ceil(resources.length / width);
  // Dealt out in turn, so that the sets differ in size by one at most. One of a single member needs no rule.
  const sets = range(perNode).map((turn) => resources.filter((_, index) => index % perNode === turn));
  const changes = separateEach(
    cluster,
    id,
    sets.filter(({ length }) => length > 1),
  );
  const spare = nodes - sets[0]!.length;
  return {
    text: `Spread ${listOf(resources)} with ${countOf(changes.length, 'separate rule')}.`,
    changes,
    notes: [
      `No node will run more than ${perNode} of the ${resources.length}.`,
      spare > 0
        ? `The rules can hold with ${countOf(spare, 'node')} out.`
        : 'The rules need every node, so they will block maintenance.',
    ],
  };
}

/** One rule for each pair, since a single rule would also part the members of each set from one another. */
export function keepApart(cluster: Cluster, { id, first, second }: RecipeOf<'keep-apart'>): Written {
  const shared = intersection(first, second);
  if (shared.length > 0) throw new Refusal('sets-overlap', `Both sets hold ${listOf(shared)}.`);
  const count = first.length * second.length;
  if (count > MOST_PAIRS) {
    const advice = 'Give each set a strict location rule with nodes of its own instead.';
    throw new Refusal(
      'too-many-rules',
      `That takes ${count} rules, and the most is ${MOST_PAIRS}. ${advice}`,
    );
  }
  return {
    text: `Keep ${listOf(first)} apart from ${listOf(second)} with ${countOf(count, 'separate rule')}.`,
    changes: separateEach(
      cluster,
      id,
      first.flatMap((one) => second.map((other) => [one, other])),
    ),
    notes: ['Members of the same set may still share a node.'],
  };
}

function separateEach(cluster: Cluster, prefix: string, sets: string[][]): Change[] {
  const taken = ruleIdsOf(cluster);
  return sets.map((resources, index) => {
    const id = claimName(`${prefix}-${index + 1}`, taken);
    return {
      op: 'put-rule',
      rule: { type: 'colocation', id, enabled: true, affinity: 'separate', resources },
    };
  });
}
