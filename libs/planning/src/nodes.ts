import type { Simulation } from '@berth/engine';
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

export function setStates(nodes: readonly string[], state: NodeState): Change[] {
  return nodes.map((node) => ({ op: 'set-node-state', node, state }));
}

/** By node: what runs there that HA does not manage, and so will neither move nor recover. */
export function unmanagedByNode(simulation: Simulation): Map<string, string[]> {
  const { cluster } = simulation;
  const byNode = new Map(nodesOf(cluster).map(({ name }): [string, string[]] => [name, []]));
  if (cluster.manager === 'proxmox') {
    const ignored = cluster.resources.filter(({ state }) => state === 'ignored');
    for (const { id, node, running } of [...cluster.guests, ...ignored])
      if (running) byNode.get(node)?.push(id);
    return byNode;
  }
  for (const [id, { state, nodes }] of Object.entries(simulation.placement())) {
    if (state === 'ignored') for (const node of nodes) byNode.get(node)?.push(id);
  }
  return byNode;
}
