import { z } from 'zod';
import { planSchema } from '../plan';

export const adviceItemSchema = z
  .object({
    code: z.enum([
      'unsatisfiable',
      'does-not-settle',
      'in-trouble',
      'dropped-rule',
      'broken-rule',
      'unsupported',
      'blocks-all-maintenance',
      'blocks-maintenance',
      'manual-move',
      'unknown-name',
      'no-effect',
      'equal-rules',
      'does-not-return',
    ]),
    severity: z.enum(['error', 'warning', 'info']),
    title: z.string(),
    message: z.string(),
    rules: z.array(z.string()),
    resources: z.array(z.string()),
    fixes: z.array(planSchema).describe('Alternatives, the mildest first. Each has been simulated.'),
  })
  .meta({ id: 'AdviceItem' });
export type AdviceItem = z.infer<typeof adviceItemSchema>;

export const adviceSchema = z
  .object({
    findings: z.array(adviceItemSchema).describe('The worst first.'),
    complete: z
      .boolean()
      .describe('False if the time limit came first, so that findings or fixes may be missing.'),
  })
  .meta({ id: 'Advice' });
export type Advice = z.infer<typeof adviceSchema>;
