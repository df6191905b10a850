import { z } from 'zod';
import { bytesSchema, cpusSchema, nodeFields, votesSchema } from '../base';
import { nameSchema } from '../text';
import { infrastructureSchema } from './infrastructure';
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
    cpuModel: nameSchema.optional(),
    bridges: z.array(nameSchema).optional().describe('Absent if unknown.'),
    localManagerStopped: z
      .literal(true)
      .optional()
      .describe('The node is up, but carries nothing out for HA.'),
    lastMode: z
      .enum(['restart', 'maintenance', 'disarm'])
      .optional()
      .describe(
        'What its local manager reported before it stopped or the node went offline. Absent: `active`.',
      ),
    shuttingDown: z.literal(true).optional().describe('It goes offline once its resources have left.'),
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
    'quorum-device-connected': z.boolean().describe('Off: its votes are expected, but not cast.'),
    'two-node': z.boolean().describe("Corosync's two_node: one of two nodes is a quorum."),
    disarm: z
      .enum(['off', 'freeze', 'ignore'])
      .describe('Unless off, nothing is fenced, recovered or started.'),
    release: z
      .string()
      .regex(/^\d{1,3}\.\d{1,3}\.\d{1,3}$/, 'write it as 5.0.4')
      .nullable()
      .describe('The version of pve-ha-manager. Null if unknown: Berth then takes the newest.'),
    'guests-run-anywhere': z
      .boolean()
      .describe('The administrator states that whatever Berth was not told keeps no guest off any node.'),
    'manager-stopped': z
      .boolean()
      .optional()
      .describe('The HA manager has stopped reporting, though the nodes have not.'),
    'settings-assumed': z
      .literal(true)
      .optional()
      .describe('It was imported without resources.cfg, so its HA settings are guesses.'),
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
  'quorum-device-connected': true,
  'two-node': false,
  disarm: 'off',
  release: null,
  'guests-run-anywhere': false,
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
    infrastructure: infrastructureSchema.optional().describe('Absent if none of it was read.'),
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
