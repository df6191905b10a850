import {
  changeSchema,
  COLLECTIONS,
  diffSchema,
  moveSchema,
  objectionSchema,
  stepResultSchema,
  stepSchema,
} from '@berth/model';
import { z } from 'zod';

export const historySummarySchema = z
  .object({
    revision: z.int(),
    at: z.iso.datetime(),
    actor: z.string().describe("A user's name, or `token:` and a token's."),
    kind: z.enum(['create', 'import', 'changes', 'sync']),
    firstChanges: z.array(changeSchema).describe('Up to three.'),
    counts: z.object({ changes: z.int(), moves: z.int(), edits: z.int() }),
  })
  .meta({ id: 'HistorySummary' });
export type HistorySummary = z.infer<typeof historySummarySchema>;

export const historyEntrySchema = historySummarySchema
  .extend({
    steps: z.array(stepSchema).describe('As they were sent, with agent parameters masked.'),
    moves: z.array(moveSchema),
    diff: diffSchema.describe(
      'Without the items of which only usage or status changed. Empty for a creation.',
    ),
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
