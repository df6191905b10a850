import { z } from 'zod';
import { PACEMAKER_REASON_CODES } from './pacemaker';

const reasonCodeSchema = z
  .enum([
    'node-offline',
    'node-maintenance',
    'maintenance-over',
    'no-quorum',
    'location',
    'priority',
    'together',
    'separate',
    'start-failed',
    'manual',
    'pending',
    'rebalance-on-start',
    'auto-rebalance',
    'already-there',
    'not-movable',
    'load',
    'observed',
    'move-failed',
    'frozen',
    'ha-disarmed',
    'local-manager-stopped',
    // What keeps a guest from starting or moving, whatever the rules say.
    'storage-missing',
    'local-disk',
    'local-iso',
    'local-snapshot',
    'mapping-missing',
    'mapping-in-use',
    'bridge-missing',
    'too-few-cpus',
    'host-device',
    'no-live-migration',
    'runs-on',
    // What may go wrong, but cannot be predicted.
    'data-loss',
    'cpu-model',
    'huge-pages',
    ...PACEMAKER_REASON_CODES,
  ])
  .meta({ id: 'ReasonCode' });

/** Why something moved, stayed or was refused: values for programs, and a sentence for people. */
export const reasonSchema = z
  .object({
    code: reasonCodeSchema,
    message: z.string(),
    rules: z.array(z.string()).optional(),
    partner: z.string().optional().describe('The other resource involved.'),
    node: z.string().optional(),
    cure: z.string().optional().describe('What to do about it on the cluster, where that is simple.'),
  })
  .meta({ id: 'Reason' });
export type Reason = z.infer<typeof reasonSchema>;

const scorePartSchema = reasonSchema.extend({ value: z.number() }).meta({ id: 'ScorePart' });
export type ScorePart = z.infer<typeof scorePartSchema>;

const verdictSchema = z
  .object({
    node: z.string(),
    current: z.boolean(),
    chosen: z.boolean(),
    priority: z.number().nullable().describe('On Proxmox, from its location rule.'),
    score: z.number().nullable(),
    parts: z.array(scorePartSchema),
    promotion: z
      .object({ score: z.number(), chosen: z.boolean(), parts: z.array(scorePartSchema) })
      .optional()
      .describe(
        'Of a promotable clone: the score for promoting its instance on this node, in parts that add up.',
      ),
    refusals: z.array(reasonSchema).describe('Empty if the node is a candidate.'),
    obstacles: z
      .array(reasonSchema)
      .optional()
      .describe('Why it cannot start here. The manager does not know of these.'),
  })
  .meta({ id: 'Verdict' });
export type Verdict = z.infer<typeof verdictSchema>;

/** One placement decision, with every node's verdict. */
export const explanationSchema = z
  .object({
    resource: z.string(),
    better: z.enum(['lower', 'higher']).describe('Which way a score is better.'),
    summary: z.string(),
    verdicts: z.array(verdictSchema),
  })
  .meta({ id: 'Explanation' });
export type Explanation = z.infer<typeof explanationSchema>;

/** Whether an administrator can move a resource to one node. */
export const moveOptionSchema = z
  .object({
    node: z.string(),
    blockers: z.array(reasonSchema).describe('Empty if the manager accepts the move.'),
    obstacles: z.array(reasonSchema).optional().describe('Why the move, or the start after it, would fail.'),
    worksByRestart: z.literal(true).optional().describe('With `relocate`, none of the obstacles holds.'),
    warnings: z.array(reasonSchema).optional().describe('What may go wrong, but cannot be predicted.'),
    along: z.array(z.string()).describe('The resources that would move with it.'),
  })
  .meta({ id: 'MoveOption' });
export type MoveOption = z.infer<typeof moveOptionSchema>;
