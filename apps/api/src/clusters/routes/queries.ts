import { placeSchema, requestedStateSchema, ruleStateSchema } from '@berth/model';
import { z } from 'zod';
import { pageQuerySchema } from './paging';

export const resourceQuerySchema = pageQuerySchema.extend({
  kind: z.string().optional(),
  state: requestedStateSchema.optional().describe('The requested state.'),
  status: placeSchema.shape.state.optional().describe('The actual state.'),
  node: z.string().optional(),
  tag: z.string().optional(),
  pool: z.string().optional(),
  group: z.string().optional(),
  rule: z.string().optional().describe('Only the members of this rule.'),
});
export type ResourceQuery = z.infer<typeof resourceQuerySchema>;

export const ruleStateQuerySchema = pageQuerySchema.extend({ state: ruleStateSchema.shape.state.optional() });

export const ruleQuerySchema = ruleStateQuerySchema.extend({
  type: z.string().optional(),
  resource: z.string().optional().describe('Only the rules that name this resource.'),
});
export type RuleQuery = z.infer<typeof ruleQuerySchema>;
