import { z } from 'zod';
import { bytesSchema, cpusSchema, nodeFields, votesSchema } from '../base';
import { proxmoxNodeNameSchema, unknownKeysSchema } from './names';
import { guestSchema, proxmoxResourceSchema } from './resource';
import { groupSchema, proxmoxRuleSchema } from './rule';

export const proxmoxNodeSchema = z
  .object({
    ...nodeFields,
    name: proxmoxNodeNameSchema,
    fenced: z.boolean().describe('It is offline, and the manager has begun to recover its resources.'),
    cpus: cpusSchema.nullable().describe('Null if unknown.'),
    memory: bytesSchema.nullable().describe('Bytes. Null if unknown.'),
    overheadCpus: cpusSchema.describe('What the node uses beyond its guests.'),
    overheadMemory: bytesSchema,
  })
  .meta({ id: 'ProxmoxNode' });
export type ProxmoxNode = z.infer<typeof proxmoxNodeSchema>;

/** An online node of unknown size. */
export function blankProxmoxNode(name: string): ProxmoxNode {
  const size = { cpus: null, memory: null, overheadCpus: 0, overheadMemory: 0 };
  return { name, state: 'online', votes: 1, attributes: {}, fenced: false, ...size };
}

const percentSchema = z.number().min(0).max(100);

export const proxmoxOptionsSchema = z
  .object({
    'use-location-rules': z.boolean().describe('On: location rules place resources. Off: legacy groups do.'),
    scheduler: z.enum(['basic', 'static', 'dynamic']),
    'rebalance-on-start': z.boolean(),
    'auto-rebalance': z.boolean(),
    'auto-rebalance-threshold': percentSchema,
    'auto-rebalance-margin': percentSchema,
    'auto-rebalance-hold-duration': z.int().min(0).max(1e6),
    'auto-rebalance-method': z.enum(['bruteforce', 'topsis']),
    'shutdown-policy': z.enum(['conditional', 'freeze', 'failover', 'migrate']),
    'quorum-device-votes': votesSchema.describe('0 without a quorum device.'),
    'two-node': z.boolean().describe("Corosync's two_node: one of two nodes is a quorum."),
    unknownKeys: z.object({ crs: unknownKeysSchema.optional(), ha: unknownKeysSchema.optional() }).optional(),
  })
  .meta({ id: 'ProxmoxOptions' });
export type ProxmoxOptions = z.infer<typeof proxmoxOptionsSchema>;

export const PROXMOX_OPTION_DEFAULTS: ProxmoxOptions = {
  'use-location-rules': true,
  scheduler: 'basic',
  'rebalance-on-start': false,
  'auto-rebalance': false,
  'auto-rebalance-threshold': 30,
  'auto-rebalance-margin': 10,
  'auto-rebalance-hold-duration': 3,
  'auto-rebalance-method': 'bruteforce',
  'shutdown-policy': 'conditional',
  'quorum-device-votes': 0,
  'two-node': false,
};

export const proxmoxClusterSchema = z
  .object({
    manager: z.literal('proxmox'),
    options: proxmoxOptionsSchema,
    nodes: z.array(proxmoxNodeSchema),
    resources: z.array(proxmoxResourceSchema),
    rules: z.array(proxmoxRuleSchema),
    groups: z.array(groupSchema),
    guests: z.array(guestSchema),
  })
  .meta({ id: 'ProxmoxCluster' });
export type ProxmoxCluster = z.infer<typeof proxmoxClusterSchema>;

export const EMPTY_PROXMOX_CLUSTER: ProxmoxCluster = {
  manager: 'proxmox',
  options: PROXMOX_OPTION_DEFAULTS,
  nodes: [],
  resources: [],
  rules: [],
  groups: [],
  guests: [],
};
