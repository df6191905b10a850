import { z } from 'zod';
import { votesSchema } from '../base';
import { nameSchema } from '../text';
import { blockSchema, keptSchema, secretRevisionsSchema } from './block';
import { pacemakerNodeSchema } from './node';
import { pacemakerResourceSchema } from './resource';
import { pacemakerRuleSchema } from './rule';
import { valuesSchema } from './values';

const ticketStateSchema = z.enum(['granted', 'standby', 'revoked']);

export const pacemakerOptionsSchema = z
  .object({
    properties: valuesSchema.describe('Cluster options, such as `placement-strategy`.'),
    resourceDefaults: valuesSchema,
    operationDefaults: valuesSchema,
    tickets: z.record(nameSchema, ticketStateSchema),
    tags: z.record(nameSchema, z.array(nameSchema)).describe('Named lists of resources, for use in rules.'),
    'quorum-device-votes': votesSchema.describe('0 without a quorum device.'),
    blocks: z.array(blockSchema).optional(),
    secretRevisions: secretRevisionsSchema.optional(),
  })
  .meta({ id: 'PacemakerOptions' });
export type PacemakerOptions = z.infer<typeof pacemakerOptionsSchema>;

export const pacemakerClusterSchema = z
  .object({
    manager: z.literal('pacemaker'),
    options: pacemakerOptionsSchema,
    nodes: z.array(pacemakerNodeSchema),
    resources: z.array(pacemakerResourceSchema),
    rules: z.array(pacemakerRuleSchema),
    quorate: z.boolean(),
    kept: z
      .record(z.string(), keptSchema)
      .describe('By section: the attributes of `cib`, alerts and ACLs in `configuration`, and so on.'),
    secrets: z
      .record(z.string(), valuesSchema)
      .optional()
      .describe('The values that the masks stand for. No read includes them.'),
  })
  .meta({ id: 'PacemakerCluster' });
export type PacemakerCluster = z.infer<typeof pacemakerClusterSchema>;

/** Fencing is off, since Pacemaker starts nothing while it is on and no fence device exists. */
export const EMPTY_PACEMAKER_CLUSTER: PacemakerCluster = {
  manager: 'pacemaker',
  options: {
    properties: { 'stonith-enabled': 'false' },
    resourceDefaults: {},
    operationDefaults: {},
    tickets: {},
    tags: {},
    'quorum-device-votes': 0,
  },
  nodes: [],
  resources: [],
  rules: [],
  quorate: true,
  kept: {},
};
