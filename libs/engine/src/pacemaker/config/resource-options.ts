import {
  INFINITY,
  parseBoolean,
  parseDuration,
  parseRole,
  parseScore,
  type Role,
  type Values,
} from '@berth/model';
import type { ClusterProperties } from './properties';

/** What a resource's meta attributes come to. */
export interface ResourceOptions {
  priority: number;
  stickiness: number;
  critical: boolean;
  managed: boolean;
  targetRole: Role | undefined;
  /** 0 means never. */
  migrationThreshold: number;
  /** Milliseconds. 0 means never. */
  failureTimeout: number;
  allowMigrate: boolean;
  allowUnhealthy: boolean;
  multipleActive: string;
  requires: string;
  /** Of a group. */
  colocated: boolean;
  ordered: boolean;
}

export function readResourceOptions(
  meta: Values,
  properties: ClusterProperties,
  isCloned: boolean,
  isFenceDevice: boolean,
): ResourceOptions {
  const threshold = parseScore(meta['migration-threshold']) ?? INFINITY;
  const usualRequirement = isFenceDevice || !properties.fencing ? 'quorum' : 'fencing';
  return {
    priority: parseScore(meta.priority) ?? 0,
    stickiness: parseScore(meta['resource-stickiness']) ?? (isCloned ? 1 : 0),
    critical: parseBoolean(meta.critical) ?? true,
    managed:
      (parseBoolean(meta['is-managed']) ?? true) &&
      !parseBoolean(meta.maintenance) &&
      !properties.maintenance,
    targetRole: parseRole(meta['target-role']),
    migrationThreshold: threshold < 0 ? 1 : threshold,
    failureTimeout: parseDuration(meta['failure-timeout']) ?? 0,
    allowMigrate: parseBoolean(meta['allow-migrate']) ?? false,
    allowUnhealthy: parseBoolean(meta['allow-unhealthy-nodes']) ?? false,
    multipleActive: meta['multiple-active']?.toLowerCase() ?? 'stop_start',
    requires: meta.requires?.toLowerCase() ?? usualRequirement,
    colocated: parseBoolean(meta.collocated) ?? true,
    ordered: parseBoolean(meta.ordered) ?? true,
  };
}

export interface CloneOptions {
  max: number;
  nodeMax: number;
  /** How many instances what is ordered after it needs. */
  min: number;
  unique: boolean;
  interleave: boolean;
  promotable: boolean;
  promotedMax: number;
  promotedNodeMax: number;
}

export function readCloneOptions(meta: Values, nodeCount: number, canBeUnique: boolean): CloneOptions {
  const count = (text: string | undefined, usual: number): number => Math.max(parseScore(text) ?? usual, 0);
  const nodeMax = count(meta['clone-node-max'], 1);
  const unique = canBeUnique && (parseBoolean(meta['globally-unique']) ?? nodeMax > 1);
  return {
    max: count(meta['clone-max'], Math.max(nodeCount, 1)),
    nodeMax: unique ? nodeMax : Math.min(nodeMax, 1),
    min: count(meta['clone-min'], 0),
    unique,
    interleave: parseBoolean(meta.interleave) ?? false,
    promotable: parseBoolean(meta.promotable) ?? false,
    promotedMax: count(meta['promoted-max'] ?? meta['master-max'], 1),
    promotedNodeMax: count(meta['promoted-node-max'] ?? meta['master-node-max'], 1),
  };
}
