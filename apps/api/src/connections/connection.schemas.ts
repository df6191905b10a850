import { changeSchema, clusterNameSchema, findingSchema, objectionSchema, stepsSchema } from '@berth/model';
import {
  addressesSchema,
  certificateSchema,
  factStatusSchema,
  failureCodeSchema,
  releaseSchema,
  tokenSchema,
  trustSchema,
} from '@berth/proxmox';
import { z } from 'zod';

const settings = {
  addresses: addressesSchema.describe('Nodes of the cluster. One that answers is enough.'),
  trust: trustSchema,
  token: tokenSchema,
  writable: z.boolean().describe('Whether writes are sent to the cluster, or refused.'),
  intervalSeconds: z.int().min(5).max(86_400).describe('The time between two syncs.'),
};

export const newConnectionSchema = z
  .strictObject({
    name: clusterNameSchema,
    ...settings,
    trust: settings.trust.default({ by: 'system' }),
    writable: settings.writable.default(false),
    intervalSeconds: settings.intervalSeconds.default(30),
  })
  .meta({ id: 'NewConnection' });
export type NewConnection = z.infer<typeof newConnectionSchema>;

export const connectionSettingsSchema = z.strictObject(settings).partial().meta({ id: 'ConnectionSettings' });
export type ConnectionSettings = z.infer<typeof connectionSettingsSchema>;

const failureSchema = z
  .object({ code: z.enum([...failureCodeSchema.options, 'wrong-secret-key']), message: z.string() })
  .meta({ id: 'LiveFailure' });
export type Failure = z.infer<typeof failureSchema>;

const interruptionSchema = z
  .object({
    at: z.iso.datetime(),
    actor: z.string(),
    cause: z.string(),
    applied: z.array(z.string()),
    uncertain: z.array(z.string()).describe('Sent, with no answer, and not seen on the cluster since.'),
    notApplied: z.array(z.string()),
    wayBack: z.array(changeSchema).describe('Changes that undo what was applied.'),
  })
  .meta({ id: 'Interruption' });
export type Interruption = z.infer<typeof interruptionSchema>;

export const connectionSchema = z
  .object({
    cluster: z.string(),
    addresses: z.array(z.string()),
    trust: trustSchema,
    tokenId: z.string(),
    writable: settings.writable,
    intervalSeconds: settings.intervalSeconds,
    syncedAt: z.iso.datetime().describe('When the last whole read began.'),
    ageSeconds: z.int(),
    stale: z.boolean().describe('The last sync failed, or none has run for three intervals.'),
    failure: failureSchema.nullable().describe('Why the last sync failed, if it did.'),
    address: z.string().describe('The node that was read.'),
    liveName: z.string().nullable().describe("The cluster's own name. Null on a lone host."),
    release: releaseSchema,
    may: z.object({ editHa: z.boolean(), editOptions: z.boolean() }).describe("The token's privileges."),
    findings: z.array(findingSchema),
    facts: z
      .array(factStatusSchema)
      .describe('What tells where guests can run. It is read in the background.'),
    interruption: interruptionSchema.nullable().describe('A write that stopped midway, until dismissed.'),
  })
  .meta({ id: 'Connection' });
export type Connection = z.infer<typeof connectionSchema>;

export const connectionListSchema = z.object({ items: z.array(connectionSchema) });

export const inspectionRequestSchema = z.strictObject({ addresses: addressesSchema });
export type InspectionRequest = z.infer<typeof inspectionRequestSchema>;

const inspectionSchema = z
  .object({
    address: z.string(),
    certificate: certificateSchema.optional(),
    failure: failureSchema.optional(),
  })
  .meta({ id: 'Inspection' });
export type Inspection = z.infer<typeof inspectionSchema>;
export const inspectionListSchema = z.object({ items: z.array(inspectionSchema) });

/** These writes have no dry run, so asking for one must not make a real one. */
export const noQuerySchema = z.strictObject({});

export const copyRequestSchema = z.strictObject({ name: clusterNameSchema });
export type CopyRequest = z.infer<typeof copyRequestSchema>;

export const commandsRequestSchema = z.strictObject({ steps: stepsSchema });
export type CommandsRequest = z.infer<typeof commandsRequestSchema>;

export const commandsSchema = z
  .object({
    scripts: z
      .array(z.string())
      .describe('One for the whole draft, or none. It waits for the manager, and stops at an error.'),
    notes: z.array(z.string()).describe('What the commands leave out, or the cluster would refuse.'),
    objection: objectionSchema
      .optional()
      .describe('Why Berth would not send the steps to a connected cluster.'),
  })
  .meta({ id: 'Commands' });
export type Commands = z.infer<typeof commandsSchema>;
