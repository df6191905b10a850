import { z } from 'zod';
import { nodeFields, resourceFields, ruleFields } from '../base';
import { nameSchema } from '../text';

export const pacemakerNodeSchema = z.object(nodeFields).meta({ id: 'PacemakerNode' });

export const pacemakerResourceSchema = z
  .object({ ...resourceFields, kind: z.enum(['primitive', 'group', 'clone', 'bundle']) })
  .meta({ id: 'PacemakerResource' });

export const pacemakerRuleSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('scored-location'), ...ruleFields, resources: z.array(nameSchema) }),
]);

export const pacemakerOptionsSchema = z.object({ 'symmetric-cluster': z.boolean() });

export const pacemakerClusterSchema = z
  .object({
    manager: z.literal('pacemaker'),
    options: pacemakerOptionsSchema,
    nodes: z.array(pacemakerNodeSchema),
    resources: z.array(pacemakerResourceSchema),
    rules: z.array(pacemakerRuleSchema),
  })
  .meta({ id: 'PacemakerCluster' });
export type PacemakerCluster = z.infer<typeof pacemakerClusterSchema>;

export const EMPTY_PACEMAKER_CLUSTER: PacemakerCluster = {
  manager: 'pacemaker',
  options: { 'symmetric-cluster': true },
  nodes: [],
  resources: [],
  rules: [],
};

export const pacemakerNodeSettingsSchema = pacemakerNodeSchema
  .pick({ votes: true, attributes: true })
  .partial()
  .strict();
export const pacemakerResourceSettingsSchema = pacemakerResourceSchema
  .pick({ state: true })
  .partial()
  .strict();
export const newPacemakerResourceSchema = pacemakerResourceSchema.strict();
export const pacemakerOptionSettingsSchema = pacemakerOptionsSchema.partial().strict();

/** Codes of reasons and score parts that only Pacemaker gives. */
export const PACEMAKER_REASON_CODES = ['stickiness'] as const;

/** The resources that a rule names. */
export function pacemakerRuleMembers(rule: z.infer<typeof pacemakerRuleSchema>): string[] {
  return rule.resources;
}
