import {
  diffClusters,
  type Change,
  type Edit,
  type Group,
  type Guest,
  type ProxmoxCluster,
  type ProxmoxNode,
  type ProxmoxOptions,
  type ProxmoxResource,
  type ProxmoxRule,
} from '@berth/model';

/** One step of a draft, with the cluster before it and as it settles after it. */
export interface PreviewedStep {
  before: ProxmoxCluster;
  changes: readonly Change[];
  after: ProxmoxCluster;
}

export interface ProxmoxDiff {
  options?: Edit<ProxmoxOptions>;
  nodes: Edit<ProxmoxNode>[];
  resources: Edit<ProxmoxResource>[];
  rules: Edit<ProxmoxRule>[];
  groups: Edit<Group>[];
  guests: Edit<Guest>[];
}

export function diffProxmox(before: ProxmoxCluster, after: ProxmoxCluster): ProxmoxDiff {
  return diffClusters(before, after) as ProxmoxDiff;
}
