import { z } from 'zod';
import { managerSchema } from './base';
import { changeSchema } from './change';
import { clusterSchema } from './cluster';
import { diffSchema } from './diff';
import { findingSchema } from './finding';
import { LIMITS } from './limits';
import {
  draftSchema,
  previewRequestSchema,
  stepResultSchema,
  stepsSchema,
  type PreviewRequest,
} from './preview';
import { groupSchema, locationRuleSchema } from './proxmox';
import { explanationSchema, moveOptionSchema } from './reason';
import {
  moveSchema,
  nodeLoadSchema,
  outcomeSchema,
  placementSchema,
  placeSchema,
  ruleStateSchema,
} from './result';
import { clusterNameSchema, nameSchema, textSchema } from './text';

const revision = z.int().min(1).describe("Counts the cluster's writes.");

export const clusterSummarySchema = z
  .object({
    name: z.string(),
    manager: managerSchema,
    revision,
    connected: z.boolean().describe('It mirrors a live cluster.'),
    updatedAt: z.iso.datetime(),
    quorate: z.boolean(),
    counts: z.object({
      nodes: z.int(),
      onlineNodes: z.int(),
      resources: z.int(),
      rules: z.int(),
      groups: z.int(),
      troubles: z.int(),
      droppedRules: z.int(),
      unsupported: z.int(),
    }),
  })
  .meta({ id: 'ClusterSummary' });
export type ClusterSummary = z.infer<typeof clusterSummarySchema>;

export const clusterStateSchema = outcomeSchema
  .pick({
    quorate: true,
    troubles: true,
    droppedRules: true,
    conflicts: true,
    unsupported: true,
    hazards: true,
    assumptions: true,
  })
  .extend({
    name: z.string(),
    revision,
    connected: z.boolean(),
    cluster: clusterSchema,
    placement: placementSchema,
    loads: z.array(nodeLoadSchema),
    ruleStates: z.array(ruleStateSchema).describe('The rules that are not holding.'),
  })
  .meta({ id: 'ClusterState' });
export type ClusterState = z.infer<typeof clusterStateSchema>;

export const filesSchema = z
  .record(nameSchema, z.union([z.string(), z.strictObject({ base64: z.string() })]))
  .refine((files) => Object.keys(files).length <= LIMITS.importFiles, `at most ${LIMITS.importFiles} files`)
  .describe('Each file by its name or path: its text or, as for an archive, its bytes.');

export const newClusterSchema = z
  .strictObject({
    name: clusterNameSchema,
    files: filesSchema.optional(),
    example: z.string().max(LIMITS.nameLength).optional().describe('The id of an example.'),
    manager: managerSchema.optional().describe('For a cluster that starts empty.'),
  })
  .refine(({ files, example, manager }) => [files, example, manager].filter(Boolean).length === 1, {
    error: 'give one of files, example and manager',
  })
  .meta({ id: 'NewCluster' });
export type NewCluster = z.infer<typeof newClusterSchema>;

export const importedClusterSchema = clusterSummarySchema
  .extend({ findings: z.array(findingSchema) })
  .meta({ id: 'ImportedCluster' });
export type ImportedCluster = z.infer<typeof importedClusterSchema>;

export const reimportRequestSchema = z.strictObject({
  files: filesSchema,
  revision: revision.optional(),
  confirm: z.boolean().optional().describe('Replace the cluster even if most of it would be lost.'),
  hardwareOnly: z.boolean().optional().describe("Take only the guests' and nodes' hardware from the files."),
});
export type ReimportRequest = z.infer<typeof reimportRequestSchema>;

export const reimportSchema = z
  .object({ revision, findings: z.array(findingSchema), diff: diffSchema })
  .meta({ id: 'Reimport' });
export type Reimport = z.infer<typeof reimportSchema>;

export const exampleSchema = z
  .object({ id: z.string(), title: z.string(), description: z.string() })
  .meta({ id: 'Example' });
export type Example = z.infer<typeof exampleSchema>;

export const draftRequestSchema = z.strictObject({ steps: stepsSchema });
export type DraftRequest = z.infer<typeof draftRequestSchema>;

export const exportRequestSchema = z.strictObject({
  steps: draftSchema.optional().describe('Export the cluster as it would be after these.'),
  release: z.literal([8, 9]).optional().describe('The Proxmox VE release that is to read the files.'),
});
export type ExportRequest = z.infer<typeof exportRequestSchema>;

export const exportSchema = z
  .object({ files: z.record(z.string(), z.string()), notes: z.array(z.string()) })
  .meta({ id: 'Export' });
export type Export = z.infer<typeof exportSchema>;

export const writeRequestSchema = previewRequestSchema
  .omit({ steps: true })
  .extend({
    changes: z.array(changeSchema).max(LIMITS.changesPerRequest).optional().describe('Short for one step.'),
    steps: stepsSchema.optional(),
    comment: textSchema.optional().describe('Why the write is made. History shows and searches it.'),
    id: z.uuid().optional().describe('Names the write, so that sending it again never applies it twice.'),
    revision: z.int().optional().describe('Refuse the write unless the cluster is still at this revision.'),
  })
  .refine(({ changes, steps }) => !changes !== !steps, { error: 'give either changes or steps' })
  .meta({ id: 'WriteRequest' });
export type WriteRequest = z.infer<typeof writeRequestSchema>;
/** A write in its one full form. */
export type WriteSteps = PreviewRequest & Pick<WriteRequest, 'id' | 'comment'>;

export const objectionSchema = z.object({ code: z.string(), message: z.string() }).meta({ id: 'Objection' });
export type Objection = z.infer<typeof objectionSchema>;

const resourceOutcomeSchema = z
  .object({
    resource: z.string(),
    before: placeSchema.optional(),
    predicted: placeSchema,
    actual: placeSchema,
    status: z.enum(['waiting', 'moving', 'confirmed', 'differs']),
  })
  .meta({ id: 'ResourceOutcome' });
export type ResourceOutcome = z.infer<typeof resourceOutcomeSchema>;

export const predictionSchema = z
  .object({
    id: z.uuid(),
    cause: z.enum(['failover', 'node-change', 'write']),
    summary: z.string(),
    madeAt: z.iso.datetime(),
    verdict: z
      .enum(['pending', 'held', 'missed', 'overtaken'])
      .describe('Overtaken: a further event came before the cluster had settled.'),
    outcomes: z
      .array(resourceOutcomeSchema)
      .describe('The resources that were to change, and any other that did.'),
  })
  .meta({ id: 'Prediction' });
export type Prediction = z.infer<typeof predictionSchema>;

/** The answer to a preview and to a write alike. */
export const resultsSchema = z
  .object({
    revision,
    steps: z.array(stepResultSchema),
    objection: objectionSchema
      .optional()
      .describe('In a preview: why the same steps would be refused as a write.'),
    live: z
      .object({
        applied: z.array(z.string()).describe('Each request that the cluster took, in order.'),
        prediction: predictionSchema.optional().describe('Absent where no resource is to change.'),
      })
      .optional()
      .describe('In a write that was sent to a connected cluster.'),
  })
  .meta({ id: 'Results' });
export type Results = z.infer<typeof resultsSchema>;

export const groupsMigrationSchema = z
  .object({
    revision,
    groups: z.array(
      z.object({
        group: groupSchema,
        rule: locationRuleSchema.nullable().describe('Null: it has no members.'),
      }),
    ),
    failbacks: z.array(z.object({ resource: z.string(), before: z.boolean(), after: z.boolean() })),
    disabledRules: z.array(z.string()).describe('Suspended location rules, which must not come into force.'),
    moves: z.array(moveSchema).describe('What the migration moves beyond moves that are pending anyway.'),
    objection: objectionSchema.optional(),
  })
  .meta({ id: 'GroupsMigration' });
export type GroupsMigration = z.infer<typeof groupsMigrationSchema>;

export const explainRequestSchema = z
  .strictObject({
    steps: draftSchema.optional().describe('A draft. Without one, the cluster as stored.'),
    now: previewRequestSchema.shape.now,
    resources: z.array(nameSchema).max(LIMITS.explanationsPerRequest),
    motion: z.boolean().optional().describe('Also say where each could be moved afterwards.'),
  })
  .meta({ id: 'ExplainRequest' });
export type ExplainRequest = z.infer<typeof explainRequestSchema>;

export const explainedSchema = z
  .object({
    revision,
    explanations: z.record(z.string(), explanationSchema),
    motion: z.record(z.string(), z.array(moveOptionSchema)).optional(),
  })
  .meta({ id: 'Explained' });
export type Explained = z.infer<typeof explainedSchema>;
