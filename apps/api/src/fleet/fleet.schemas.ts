import { resilienceVerdictSchema } from '@berth/planning';
import { z } from 'zod';

const labelSchema = z
  .string()
  .regex(/^[\p{L}\p{N}_.:=/-]{1,64}$/u, 'use up to 64 letters, digits and _ . : = / -');

export const labelsSchema = z
  .strictObject({
    labels: z
      .array(labelSchema)
      .max(32)
      .overwrite((labels) => [...new Set(labels)]),
  })
  .meta({ id: 'ClusterLabels' });
export type Labels = z.infer<typeof labelsSchema>;

export const briefVerdictSchema = resilienceVerdictSchema
  .pick({ passes: true, grade: true, label: true, message: true, headroom: true })
  .strip();

export const fleetEntrySchema = z
  .object({
    name: z.string(),
    revision: z.int(),
    labels: z.array(z.string()),
    verdict: briefVerdictSchema
      .nullable()
      .describe('On single node failures. Null while `pending`, or if it could not be worked out.'),
    pending: z.boolean().describe('The verdict is being worked out. Ask again.'),
  })
  .meta({ id: 'FleetEntry' });
export type FleetEntry = z.infer<typeof fleetEntrySchema>;
