import { z } from 'zod';
import { stepSchema, type Step } from './change';
import { diffSchema } from './diff';
import { LIMITS } from './limits';
import { explanationSchema, moveOptionSchema } from './reason';
import { nodeLoadSchema, outcomeSchema, placementSchema, ruleStateSchema, scoresSchema } from './result';
import { nameSchema } from './text';

const countChanges = (steps: Step[]): number => steps.reduce((sum, step) => sum + step.changes.length, 0);

/** Steps that may be none at all. */
export const draftSchema = z
  .array(stepSchema)
  .max(LIMITS.stepsPerRequest)
  .refine((steps) => countChanges(steps) <= LIMITS.changesPerRequest, {
    error: `at most ${LIMITS.changesPerRequest} changes fit in one request`,
  });

export const stepsSchema = draftSchema.min(1);

const resourcesSchema = z.array(nameSchema).max(LIMITS.explanationsPerRequest);

export const previewRequestSchema = z
  .strictObject({
    steps: stepsSchema,
    now: z.iso
      .datetime({ offset: true })
      .optional()
      .describe('The time for date rules. Default: the present.'),
    agents: z
      .boolean()
      .optional()
      .describe(
        'On Pacemaker. False makes each step one run of the scheduler in which no agent sets a promotion score, as in crm_simulate. Default true.',
      ),
    include: z.array(z.enum(['placement', 'changed', 'scores', 'loads', 'ruleStates', 'diff'])).optional(),
    explain: resourcesSchema.optional().describe('Resources to give `explanations` for, in every step.'),
    motion: resourcesSchema.optional().describe('Resources to give `motion` for, in every step.'),
  })
  .meta({ id: 'PreviewRequest' });
export type PreviewRequest = z.infer<typeof previewRequestSchema>;

export const stepResultSchema = outcomeSchema
  .extend({
    placement: placementSchema.optional(),
    changed: placementSchema.optional().describe('The part of `placement` that this step changed.'),
    scores: scoresSchema.optional(),
    loads: z.array(nodeLoadSchema).optional(),
    ruleStates: z.array(ruleStateSchema).optional().describe('The rules that are not holding.'),
    diff: diffSchema.optional().describe('What this step changed in the cluster.'),
    explanations: z
      .record(z.string(), explanationSchema)
      .optional()
      .describe('The decision that last moved each resource in this step, or else keeps it where it is.'),
    motion: z.record(z.string(), z.array(moveOptionSchema)).optional(),
  })
  .meta({ id: 'StepResult' });
export type StepResult = z.infer<typeof stepResultSchema>;
