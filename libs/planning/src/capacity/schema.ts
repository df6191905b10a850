import { bytesSchema, cpusSchema, nameSchema, unsupportedSchema } from '@berth/model';
import { z } from 'zod';
import { planSchema } from '../plan';
import { scenarioSchema, sweepOptionsSchema } from '../resilience/schema';

export const capacityOptionsSchema = sweepOptionsSchema.omit({ by: true }).extend({
  like: nameSchema.optional().describe('The node that further ones are like. Default: the smallest.'),
  cpus: cpusSchema.min(1).optional().describe('On Proxmox: the CPUs of a further node, if they differ.'),
  memory: bytesSchema.min(1).optional().describe('On Proxmox: its memory in bytes, if that differs.'),
  growth: z
    .number()
    .min(0)
    .max(1000)
    .optional()
    .describe('By how many percent the load will grow. Default 0.'),
});
export type CapacityOptions = z.infer<typeof capacityOptionsSchema>;

export const capacitySchema = planSchema
  .extend({
    outcome: z.enum(['enough', 'move', 'add', 'useless', 'unknown']),
    add: z
      .int()
      .nullable()
      .describe('The fewest nodes to add, which `steps` add. Null if useless or unknown.'),
    moves: z.int().describe('How many resources `steps` then move by hand.'),
    message: z.string(),
    unhelped: z
      .array(z.string())
      .describe('Resources that no further node saves. The answer is for the rest.'),
    rules: z.array(z.string()).describe('The rules that keep resources off further nodes.'),
    obstacle: scenarioSchema.optional().describe('The first failure that further nodes do not help with.'),
    unsupported: z.array(unsupportedSchema),
  })
  .meta({ id: 'Capacity' });
export type Capacity = z.infer<typeof capacitySchema>;
