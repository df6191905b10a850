import { z } from 'zod';
import { requestedStateSchema } from '../base';
import { nameSchema, textSchema } from '../text';
import { pacemakerOptionsSchema } from './cluster';
import { agentSchema, parseAgent } from './history';
import { pacemakerNodeSchema } from './node';
import { operationSchema } from './resource';
import { cibIdSchema, valuesSchema } from './values';

// A field that is given replaces the whole of that field.

export const pacemakerNodeSettingsSchema = pacemakerNodeSchema
  .pick({ votes: true, attributes: true, utilization: true })
  .partial()
  .strict();

// Text that is no agent fails as an agent, or the error would be that of a Proxmox resource.
const givenAgentSchema = z
  .preprocess(
    (given) => (typeof given === 'string' ? (parseAgent(given) ?? { class: '', type: given }) : given),
    agentSchema.extend({
      class: z.string().regex(/^[\w-]{1,32}$/, 'write the agent as ocf:heartbeat:IPaddr2 or systemd:nginx'),
    }),
  )
  .describe('Or as text, such as `"ocf:heartbeat:IPaddr2"`.');

export const pacemakerResourceSettingsSchema = z
  .strictObject({
    state: requestedStateSchema,
    comment: textSchema.nullable(),
    parent: nameSchema.nullable().describe('A group to join as its last member, or an empty clone.'),
    agent: givenAgentSchema,
    meta: valuesSchema,
    parameters: valuesSchema.describe('A value that is still masked stays as it is.'),
    utilization: valuesSchema,
    operations: z.array(operationSchema),
  })
  .partial();
export type PacemakerResourceSettings = z.infer<typeof pacemakerResourceSettingsSchema>;

export const newPacemakerResourceSchema = z
  .strictObject({
    id: cibIdSchema,
    kind: z.enum(['primitive', 'group', 'clone', 'template']),
    template: nameSchema.optional(),
    ...pacemakerResourceSettingsSchema.shape,
  })
  .meta({ id: 'NewPacemakerResource' });

export const pacemakerOptionSettingsSchema = pacemakerOptionsSchema
  .omit({ blocks: true, secretRevisions: true })
  .partial()
  .strict();
