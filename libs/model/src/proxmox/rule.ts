import { z } from 'zod';
import { ruleFields } from '../base';
import { LIMITS } from '../limits';
import {
  guestIdSchema,
  lineSchema,
  proxmoxNodeNameSchema,
  sectionIdSchema,
  unknownKeysSchema,
} from './names';

const prioritiesSchema = z
  .record(proxmoxNodeNameSchema, z.int().min(0).max(1e9))
  .refine((nodes) => Object.keys(nodes).length > 0, 'name at least one node')
  .describe('Each node with its priority. Higher is preferred.');

const fields = {
  ...ruleFields,
  id: sectionIdSchema,
  resources: z
    .array(guestIdSchema)
    .min(1)
    .max(LIMITS.resources)
    .overwrite((ids) => [...new Set(ids)]),
  unknownKeys: unknownKeysSchema.optional(),
};

export const locationRuleSchema = z
  .strictObject({
    type: z.literal('location'),
    ...fields,
    nodes: prioritiesSchema,
    strict: z.boolean().default(false).describe('Never run on another node, even if none of these is left.'),
    affinity: z.enum(['positive', 'negative']).optional().describe('Negative: `nodes` are those to avoid.'),
  })
  .meta({ id: 'LocationRule' });
export type LocationRule = z.infer<typeof locationRuleSchema>;

const colocationRuleSchema = z
  .strictObject({ type: z.literal('colocation'), ...fields, affinity: z.enum(['together', 'separate']) })
  .meta({ id: 'ColocationRule' });
export type ColocationRule = z.infer<typeof colocationRuleSchema>;

export const proxmoxRuleSchema = z.discriminatedUnion('type', [locationRuleSchema, colocationRuleSchema]);
export type ProxmoxRule = z.infer<typeof proxmoxRuleSchema>;

export const groupSchema = z
  .strictObject({
    id: sectionIdSchema,
    nodes: prioritiesSchema,
    restricted: z.boolean().default(false),
    nofailback: z.boolean().default(false),
    comment: lineSchema.optional(),
    unknownKeys: unknownKeysSchema.optional(),
  })
  .meta({ id: 'Group' });
export type Group = z.infer<typeof groupSchema>;
