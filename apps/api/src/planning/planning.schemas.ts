import { changeSchema, LIMITS, nameSchema, stepsSchema } from '@berth/model';
import { capacityOptionsSchema, recipeSchema, sweepOptionsSchema, warningLevelSchema } from '@berth/planning';
import { z } from 'zod';

export const DEFAULT_TIME_LIMIT = 20;

const timeLimitSchema = z.number().min(0.001).max(300).describe(`Seconds. Default ${DEFAULT_TIME_LIMIT}.`);

/** What every question takes. */
export const questionSchema = z.strictObject({
  steps: stepsSchema.optional().describe('A draft. The question is asked of the state that it leads to.'),
  now: z.iso.datetime({ offset: true }).optional().describe('The time for date rules. Default: the present.'),
  timeLimit: timeLimitSchema.optional(),
});
export type Question = z.infer<typeof questionSchema>;

export const loadQuestionSchema = questionSchema.extend({ warningLevel: warningLevelSchema.optional() });
export type LoadQuestion = z.infer<typeof loadQuestionSchema>;

export const sweepQuestionSchema = questionSchema.extend(sweepOptionsSchema.shape);
export type SweepQuestion = z.infer<typeof sweepQuestionSchema>;

export const capacityQuestionSchema = questionSchema.extend(capacityOptionsSchema.shape);
export type CapacityQuestion = z.infer<typeof capacityQuestionSchema>;

export const impactQuestionSchema = questionSchema.pick({ steps: true }).required();
export type ImpactQuestion = z.infer<typeof impactQuestionSchema>;

export const failureQuestionSchema = loadQuestionSchema.extend({
  nodes: z.array(nameSchema).min(1).max(LIMITS.nodes),
});
export type FailureQuestion = z.infer<typeof failureQuestionSchema>;

export const safeguardsQuestionSchema = failureQuestionSchema.extend(sweepOptionsSchema.shape);
export type SafeguardsQuestion = z.infer<typeof safeguardsQuestionSchema>;

export const rescueQuestionSchema = questionSchema.extend({
  changes: z.array(changeSchema).max(LIMITS.changesPerRequest).describe('The event. It may be empty.'),
});
export type RescueQuestion = z.infer<typeof rescueQuestionSchema>;

export const maintenanceQuestionSchema = loadQuestionSchema.extend({ node: nameSchema });
export type MaintenanceQuestion = z.infer<typeof maintenanceQuestionSchema>;

export const growthQuestionSchema = loadQuestionSchema.extend(
  sweepOptionsSchema.pick({ failures: true }).shape,
);
export type GrowthQuestion = z.infer<typeof growthQuestionSchema>;

export const recipeQuestionSchema = questionSchema.extend({ recipe: recipeSchema });
export type RecipeQuestion = z.infer<typeof recipeQuestionSchema>;

const fromText = (schema: z.ZodNumber): z.ZodOptional<z.ZodType<number>> =>
  z.coerce.number().pipe(schema).optional();

export const questionQuerySchema = z.strictObject({ timeLimit: fromText(timeLimitSchema) });
export const loadQuerySchema = questionQuerySchema.extend({ warningLevel: fromText(warningLevelSchema) });
export const sweepQuerySchema = loadQuerySchema.extend({
  failures: fromText(sweepOptionsSchema.shape.failures.unwrap()),
  by: sweepOptionsSchema.shape.by,
});
