import { placeSchema } from '@berth/model';
import { z } from 'zod';

const outcomeSchema = z
  .object({
    resource: z.string(),
    before: placeSchema.optional(),
    predicted: placeSchema,
    actual: placeSchema,
    status: z.enum(['waiting', 'moving', 'confirmed', 'differs']),
  })
  .meta({ id: 'ResourceOutcome' });
export type ResourceOutcome = z.infer<typeof outcomeSchema>;

export const predictionSchema = z
  .object({
    id: z.uuid(),
    cause: z.enum(['failover', 'node-change', 'write']),
    summary: z.string(),
    madeAt: z.iso.datetime(),
    verdict: z
      .enum(['pending', 'held', 'missed', 'overtaken'])
      .describe('Overtaken: a further event came before the cluster had settled.'),
    outcomes: z.array(outcomeSchema).describe('The resources that were to change, and any other that did.'),
  })
  .meta({ id: 'Prediction' });
export type Prediction = z.infer<typeof predictionSchema>;

export const PREDICTIONS_KEPT = 50;

export const predictionQuerySchema = z.object({
  limit: z.coerce.number().int().min(1).max(PREDICTIONS_KEPT).optional(),
});
export type PredictionQuery = z.infer<typeof predictionQuerySchema>;

export const predictionListSchema = z.object({ items: z.array(predictionSchema) });
