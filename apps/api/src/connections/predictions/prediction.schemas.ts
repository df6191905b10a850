import { predictionSchema } from '@berth/model';
import { z } from 'zod';

export const PREDICTIONS_KEPT = 50;

export const predictionQuerySchema = z.object({
  limit: z.coerce.number().int().min(1).max(PREDICTIONS_KEPT).optional(),
});
export type PredictionQuery = z.infer<typeof predictionQuerySchema>;

export const predictionListSchema = z.object({ items: z.array(predictionSchema) });
