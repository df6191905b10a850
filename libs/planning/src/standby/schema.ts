import { LIMITS, nameSchema, textSchema } from '@berth/model';
import { z } from 'zod';
import { capacitySchema } from '../capacity/schema';

const quantity = z.string().max(64);
const count = z.int().min(0).max(100_000);
const names = z
  .array(nameSchema)
  .max(LIMITS.nodes)
  .overwrite((items) => [...new Set(items)]);

export const amountsSchema = z
  .strictObject({ cpu: quantity.default('0'), memory: quantity.default('0') })
  .describe('Quantities as in Kubernetes, such as `500m` and `2Gi`.');
export type Amounts = z.infer<typeof amountsSchema>;

export const taintSchema = z
  .strictObject({
    key: nameSchema,
    value: textSchema.optional(),
    effect: z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute']),
  })
  .meta({ id: 'Taint' });

export const poolNameSchema = z
  .string()
  .regex(
    /^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$/,
    'use up to 63 letters and digits, with "-", "_" or "." between them',
  );

export const nodePoolSchema = z
  .strictObject({
    name: poolNameSchema,
    nodes: names.default([]),
    elastic: z.boolean().default(true).describe('Nodes can be added on demand.'),
    minPerZone: count.default(0),
    maxPerZone: count.default(0),
    zones: names.default([]).describe("Empty: the cluster's."),
    standby: z
      .union([count, z.string().regex(/^\d{1,3}%$/, 'write a count, or a percentage such as 25%')])
      .nullable()
      .default(null)
      .describe('A count, or a percentage of the maximum.'),
    leftFree: amountsSchema.prefault({}),
    taints: z.array(taintSchema).max(100).default([]),
  })
  .meta({ id: 'NodePool' });
export type NodePool = z.infer<typeof nodePoolSchema>;

export const MOST_MANIFEST_CHARACTERS = 200_000;

export const nodeGroupsSchema = z
  .object({
    pools: z.array(nodePoolSchema),
    notes: z.array(z.string()).describe('What the import read past.'),
  })
  .meta({ id: 'NodeGroups' });
export type NodeGroups = z.infer<typeof nodeGroupsSchema>;

export const standbySettingsSchema = z
  .strictObject({
    reserve: amountsSchema.prefault({}),
    zones: names.default([]).describe('For the pools that name none.'),
  })
  .meta({ id: 'StandbySettings' });
export type StandbySettings = z.infer<typeof standbySettingsSchema>;

export const poolStandbySchema = z
  .object({
    name: z.string(),
    nodes: z
      .array(z.string())
      .describe('Those that it names, and those whose attribute `node-pool` names it.'),
    standby: z.int().describe('How many holders to run. 0 if the pool has no standby.'),
    why: z.string().describe('How that count comes about.'),
    reserveCPU: z.string(),
    reserveMemory: z.string(),
    taints: z.array(taintSchema),
    actual: z.int().describe('Ready nodes that run nothing.'),
    ready: z.int(),
    maximum: z.int(),
    warnings: z.array(z.string()).describe('Settings that its nodes are too small for.'),
    unsized: z.array(z.string()).describe('Its nodes of unknown size, which the reserves leave out.'),
    missing: z.array(z.string()).describe('Nodes that it names and the cluster does not have.'),
  })
  .meta({ id: 'PoolStandby' });
export type PoolStandby = z.infer<typeof poolStandbySchema>;

export const growthSchema = capacitySchema
  .extend({ exceedsMaximum: z.boolean().describe('The pool would have more nodes than it may.') })
  .meta({ id: 'PoolGrowth' });
export type Growth = z.infer<typeof growthSchema>;
