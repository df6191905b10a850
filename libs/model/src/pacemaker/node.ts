import { z } from 'zod';
import { nodeFields, type NodeState } from '../base';
import { nameSchema } from '../text';
import { sourceFields } from './block';
import { orphanSchema } from './history';
import { parseBoolean, scoreSchema, valuesSchema } from './values';

const nodeStatusSchema = z
  .object({
    rank: z
      .int()
      .describe('Its place in the status section, which decides how clone instances are numbered.'),
    member: z.boolean().optional().describe('Corosync sees it.'),
    memberSince: z.number().optional().describe('Seconds since 1970.'),
    alive: z.boolean().describe('Its controller runs.'),
    join: nameSchema.optional(),
    expected: nameSchema.optional(),
    attributes: valuesSchema.describe('Transient attributes: fail counts, promotion scores, health.'),
    utilization: valuesSchema.optional(),
    probed: z.boolean().describe('Every resource counts as probed here, with or without history.'),
    orphans: z.array(orphanSchema).optional(),
  })
  .meta({ id: 'NodeStatus' });
export type NodeStatus = z.infer<typeof nodeStatusSchema>;

export const pacemakerNodeSchema = z
  .object({
    ...nodeFields,
    cibId: nameSchema,
    type: z.enum(['member', 'ping', 'remote']).optional(),
    score: scoreSchema.optional(),
    utilization: valuesSchema.describe('Its capacities.'),
    status: nodeStatusSchema.nullable().describe('Null if the cluster has never seen it.'),
    ...sourceFields,
  })
  .meta({ id: 'PacemakerNode' });
export type PacemakerNode = z.infer<typeof pacemakerNodeSchema>;

/** A node that has just joined, or has been shut down cleanly. */
export function freshStatus(rank: number, up: boolean): NodeStatus {
  const phase = up ? 'member' : 'down';
  return { rank, member: up, alive: up, join: phase, expected: phase, attributes: {}, probed: false };
}

/** What a node's `state` must say of its status and attributes. */
export function pacemakerNodeState(node: Pick<PacemakerNode, 'status' | 'attributes'>): NodeState {
  const { status, attributes } = node;
  if (!status?.member || !status.alive) return 'offline';
  return parseBoolean(status.attributes.standby ?? attributes.standby) ? 'maintenance' : 'online';
}
