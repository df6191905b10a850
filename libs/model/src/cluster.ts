import { z } from 'zod';
import type { Manager } from './base';
import {
  EMPTY_PACEMAKER_CLUSTER,
  pacemakerClusterSchema,
  pacemakerNodeSchema,
  pacemakerOptionsSchema,
  pacemakerResourceSchema,
  pacemakerRuleMembers,
  pacemakerRuleSchema,
} from './pacemaker';
import {
  EMPTY_PROXMOX_CLUSTER,
  proxmoxClusterSchema,
  proxmoxNodeSchema,
  proxmoxOptionsSchema,
  proxmoxResourceSchema,
  proxmoxRuleSchema,
  type ProxmoxRule,
} from './proxmox';

/**
 * Everything a manager decides from, as plain JSON that is never changed in place.
 * An edit shares every item that it leaves alone, so comparing references finds what changed.
 */
export const clusterSchema = z.discriminatedUnion('manager', [proxmoxClusterSchema, pacemakerClusterSchema]);
export type Cluster = z.infer<typeof clusterSchema>;

export const nodeSchema = z.union([proxmoxNodeSchema, pacemakerNodeSchema]).meta({ id: 'Node' });
export type ClusterNode = z.infer<typeof nodeSchema>;

export const resourceSchema = z
  .union([proxmoxResourceSchema, pacemakerResourceSchema])
  .meta({ id: 'Resource' });
export type Resource = z.infer<typeof resourceSchema>;

export const ruleSchema = z
  .discriminatedUnion('type', [...proxmoxRuleSchema.options, ...pacemakerRuleSchema.options])
  .meta({ id: 'Rule' });
export type Rule = z.infer<typeof ruleSchema>;

export const optionsSchema = z.union([proxmoxOptionsSchema, pacemakerOptionsSchema]).meta({ id: 'Options' });
export type Options = z.infer<typeof optionsSchema>;

const EMPTY_CLUSTERS: Record<Manager, Cluster> = {
  proxmox: EMPTY_PROXMOX_CLUSTER,
  pacemaker: EMPTY_PACEMAKER_CLUSTER,
};

export function emptyCluster(manager: Manager): Cluster {
  return EMPTY_CLUSTERS[manager];
}

const PROXMOX_RULE_TYPES = new Set<string>(proxmoxRuleSchema.options.map(({ shape }) => shape.type.value));

export function isProxmoxRule(rule: Rule): rule is ProxmoxRule {
  return PROXMOX_RULE_TYPES.has(rule.type);
}

/** The resources that a rule names. */
export function ruleMembers(rule: Rule): string[] {
  return isProxmoxRule(rule) ? rule.resources : pacemakerRuleMembers(rule);
}
