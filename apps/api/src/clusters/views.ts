import { itemsOf, type Cluster, type ClusterState, type ClusterSummary } from '@berth/model';
import { omit } from 'es-toolkit';
import type { StoredCluster } from './storage/stored-cluster';

export function summaryOf({
  name,
  revision,
  connected,
  updatedAt,
  simulation,
}: Omit<StoredCluster, 'id' | 'itemSet'>): ClusterSummary {
  const { cluster } = simulation;
  const { quorate, troubles, droppedRules, unsupported } = simulation.standing();
  return {
    name,
    manager: cluster.manager,
    revision,
    connected,
    updatedAt: updatedAt.toISOString(),
    quorate,
    counts: {
      nodes: cluster.nodes.length,
      onlineNodes: cluster.nodes.filter(({ state }) => state === 'online').length,
      resources: cluster.resources.length,
      rules: cluster.rules.length,
      groups: itemsOf(cluster, 'groups').length,
      troubles: troubles.length,
      droppedRules: droppedRules.length,
      unsupported: unsupported.length,
    },
  };
}

export function stateOf({ name, revision, connected, simulation }: StoredCluster): ClusterState {
  return {
    name,
    revision,
    connected,
    ...simulation.standing(),
    cluster: withoutSecrets(simulation.cluster),
    placement: simulation.placement(),
    loads: simulation.loads(),
    ruleStates: simulation.ruleStates().filter(({ state }) => state !== 'holding'),
  };
}

function withoutSecrets(cluster: Cluster): Cluster {
  return cluster.manager === 'pacemaker' ? omit(cluster, ['secrets']) : cluster;
}
