import {
  changeSchema,
  COLLECTIONS,
  diffSchema,
  moveSchema,
  nameSchema,
  objectionSchema,
  stepResultSchema,
  stepSchema,
  textSchema,
} from '@berth/model';
import { z } from 'zod';

export const revisionSchema = z.coerce.number().pipe(z.int32().positive());

export const historyQuerySchema = z.object({
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  before: revisionSchema.optional().describe('Only entries older than this revision.'),
  actor: nameSchema.optional(),
  q: textSchema
    .optional()
    .describe('Text to look for in the comment, the summary and the actor, in any case.'),
  write: z.uuid().optional().describe('Only the entry of the write that had this `id`.'),
});
export type HistoryQuery = z.infer<typeof historyQuerySchema>;

export const historySummarySchema = z
  .object({
    revision: z.int(),
    at: z.iso.datetime(),
    actor: z.string().describe("A user's name, or `token:` and a token's."),
    kind: z.enum(['create', 'import', 'changes', 'sync']),
    summary: z.string().optional().describe('What happened, where the changes do not say it.'),
    comment: z.string().optional().describe('What its author said of it.'),
    firstChange: changeSchema.optional(),
    counts: z.object({ changes: z.int(), moves: z.int(), edits: z.int() }),
  })
  .meta({ id: 'HistorySummary' });
export type HistorySummary = z.infer<typeof historySummarySchema>;

const membershipSchema = z.object({
  parent: z.string(),
  before: z.array(z.string()),
  after: z.array(z.string()),
});
export type Membership = z.infer<typeof membershipSchema>;

export const historyEntrySchema = historySummarySchema
  .extend({
    steps: z.array(stepSchema).describe('As they were sent, with agent parameters masked.'),
    moves: z.array(moveSchema),
    diff: diffSchema.describe(
      'Without the items of which only usage or status changed. Empty for a creation.',
    ),
    memberships: z
      .array(membershipSchema)
      .describe('The Pacemaker groups and clones whose members, or their order, changed.'),
  })
  .meta({ id: 'HistoryEntry' });
export type HistoryEntry = z.infer<typeof historyEntrySchema>;

export const clashSchema = z
  .object({
    collection: z.enum([...COLLECTIONS, 'options']),
    key: z.string(),
    message: z.string(),
    revisions: z.array(z.int()).describe('The latest entries since that touch it.'),
  })
  .meta({ id: 'UndoConflict' });
export type Clash = z.infer<typeof clashSchema>;
export type Subject = Pick<Clash, 'collection' | 'key'>;

export const undoSchema = z
  .object({
    revision: z.int().describe("The cluster's present revision, which the draft is for."),
    steps: z.array(stepSchema).describe('The draft. Empty if nothing is left to undo.'),
    conflicts: z.array(clashSchema).describe('Where later changes touch the same thing.'),
    notes: z.array(z.string()).describe('What the draft cannot bring back.'),
    preview: z.array(stepResultSchema),
    objection: objectionSchema.optional().describe('Why the draft would be refused as it stands.'),
  })
  .meta({ id: 'Undo' });
export type Undo = z.infer<typeof undoSchema>;
