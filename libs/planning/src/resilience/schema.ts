import {
  acceptedRiskSchema,
  actionSchema,
  assumptionSchema,
  fitSchema,
  hazardSchema,
  judgedLoadSchema,
  peakSchema,
  warningLevelSchema,
  moveSchema,
  nameSchema,
  troubleSchema,
  unsupportedSchema,
} from '@berth/model';
import { z } from 'zod';
import { planSchema } from '../plan';

export const MOST_SCENARIOS = 50_000;

export const sweepOptionsSchema = z.object({
  failures: z
    .int()
    .min(1)
    .max(16)
    .optional()
    .describe('How many nodes, or values of `by`, fail at once. Default 1.'),
  by: nameSchema
    .optional()
    .describe('A node attribute, such as `rack`. The nodes that share a value fail together.'),
  warningLevel: warningLevelSchema.optional(),
});
export type SweepOptions = z.infer<typeof sweepOptionsSchema>;

export const gradeSchema = z
  .enum([
    'survives',
    'tight',
    'not-checked',
    'unprotected',
    'never-settles',
    'out-of-memory',
    'stalls',
    'ends-in-error',
    'strands',
    'loses-quorum',
  ])
  .describe('From best to worst. Only `survives` and `tight` are a pass.')
  .meta({ id: 'Grade' });
export type Grade = z.infer<typeof gradeSchema>;

export const scenarioSchema = z
  .object({
    nodes: z.array(z.string()),
    values: z.array(z.string()).optional().describe('With `by`: the values whose nodes fail.'),
    grade: gradeSchema,
    effect: z.string().describe('What the failure does, such as "strands vm:110".'),
    quorate: z.boolean(),
    settles: z.boolean(),
    stranded: z.array(z.string()),
    failed: z.array(z.string()).describe('Resources that end in error, or have no promoted instance.'),
    accepted: z.array(z.string()).describe('Those of both that the grade leaves out, as accepted risks.'),
    losesData: z.array(z.string()).describe('Guests that restart from a replica.'),
    moves: z.int(),
    restarts: z.int().describe('How many of the moves interrupt their resource.'),
    guestsDown: z.int().describe('Running guests outside HA that go down with their node.'),
    fit: fitSchema.describe('The worst among the nodes that are left.'),
    peak: peakSchema.nullable(),
  })
  .meta({ id: 'Scenario' });
export type Scenario = z.infer<typeof scenarioSchema>;

export const resilienceVerdictSchema = z
  .object({
    passes: z.boolean().describe('Every failure was tried and checked, and the resources run after each.'),
    grade: gradeSchema,
    label: z.string().describe('The verdict in a few words.'),
    message: z.string(),
    total: z.int(),
    notSurvived: z.int().describe('Scenarios whose grade is worse than `not-checked`.'),
    notChecked: z.int().describe('Scenarios that were not tried, or whose result Berth cannot stand by.'),
    tight: z.int(),
    headroom: z
      .number()
      .nullable()
      .describe('100 less the percent of the fullest node after any failure. Null without sizes.'),
    complete: z.boolean().describe('False if the time limit came before every scenario was tried.'),
    accepted: z.array(acceptedRiskSchema).describe('Every accepted risk, whether a failure meets it or not.'),
    hazards: z.array(hazardSchema).describe('What is wrong before anything fails.'),
    assumptions: z.array(assumptionSchema),
    unsupported: z.array(unsupportedSchema),
  })
  .meta({ id: 'ResilienceVerdict' });
export type ResilienceVerdict = z.infer<typeof resilienceVerdictSchema>;

export const resilienceSchema = z
  .object({
    verdict: resilienceVerdictSchema,
    scenarios: z.array(scenarioSchema),
    unlabelled: z.array(z.string()).describe('With `by`: nodes that lack the attribute, and so never fail.'),
  })
  .meta({ id: 'Resilience' });
export type Resilience = z.infer<typeof resilienceSchema>;

export const failureSchema = z
  .object({
    scenario: scenarioSchema,
    troubles: z.array(troubleSchema),
    acceptable: z
      .array(z.string())
      .describe('What goes down with its own node, and is not an accepted risk yet.'),
    hazards: z.array(hazardSchema),
    moves: z.array(moveSchema),
    failedMoves: z.array(moveSchema),
    roleChanges: z.array(actionSchema).describe('On Pacemaker: promotions and demotions.'),
    guestsDown: z.array(z.string()),
    loads: z.array(judgedLoadSchema).describe('The nodes that are left.'),
    unsupported: z.array(unsupportedSchema),
  })
  .meta({ id: 'Failure' });
export type Failure = z.infer<typeof failureSchema>;

const shiftSchema = z
  .object({
    nodes: z.array(z.string()),
    before: gradeSchema.nullable().describe('Null if the node was offline.'),
    after: gradeSchema,
    effect: z.string(),
    newlyStranded: z.array(z.string()).describe('What would no longer run, stranded or in error.'),
  })
  .meta({ id: 'ResilienceShift' });

export const impactSchema = z
  .object({
    effect: z.enum(['worse', 'same', 'better', 'unknown']).describe('`worse` if any one failure ends worse.'),
    message: z.string(),
    before: resilienceVerdictSchema,
    after: resilienceVerdictSchema,
    worse: z.array(shiftSchema),
    better: z.array(shiftSchema),
  })
  .meta({ id: 'ResilienceImpact' });
export type Impact = z.infer<typeof impactSchema>;

const safeguardSchema = planSchema
  .extend({
    left: z.array(z.string()).describe('What would still be in trouble.'),
    moves: z.int().describe('How many moves it causes now.'),
    after: resilienceVerdictSchema.describe('The verdict of the same sweep afterwards.'),
  })
  .meta({ id: 'Safeguard' });

export const safeguardsSchema = z
  .object({
    items: z.array(safeguardSchema).describe('Alternatives, the best for the whole cluster first.'),
    cures: z
      .array(z.string())
      .describe('What to do on the cluster itself, for the guests that no rule saves.'),
    complete: z.boolean().describe('False if the time limit came first, so that there may be better ones.'),
  })
  .meta({ id: 'Safeguards' });
export type Safeguards = z.infer<typeof safeguardsSchema>;
