import {
  compareText,
  unknown,
  type Change,
  type Cluster,
  type ClusterNode,
  type NodeState,
} from '@berth/model';

export function nodesOf(cluster: Cluster): readonly ClusterNode[] {
  return cluster.nodes;
}

export function nodeNamed(cluster: Cluster, name: string): ClusterNode {
  const node = nodesOf(cluster).find((other) => other.name === name);
  if (!node) throw unknown('node', name);
  return node;
}

/** The names of the nodes in one of the states, sorted. */
export function nodesIn(cluster: Cluster, ...states: NodeState[]): string[] {
  const nodes = nodesOf(cluster).filter(({ state }) => states.includes(state));
  return nodes.map(({ name }) => name).sort(compareText);
}

/** A node in maintenance is up too: it has a vote, may still hold resources, and can fail. */
export function nodesUp(cluster: Cluster): string[] {
  return nodesIn(cluster, 'online', 'maintenance');
}

export function setStates(nodes: readonly string[], state: NodeState): Change[] {
  return nodes.map((node) => ({ op: 'set-node-state', node, state }));
}
