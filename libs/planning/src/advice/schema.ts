import { z } from 'zod';
import { planSchema } from '../plan';

const guestNoteSchema = z
  .object({
    resource: z.string(),
    message: z.string(),
    cures: z.array(z.string()).describe('What to do about it on the cluster itself.'),
  })
  .meta({ id: 'GuestNote' });
export type GuestNote = z.infer<typeof guestNoteSchema>;

export const adviceItemSchema = z
  .object({
    code: z.enum([
      'hazard',
      'unsatisfiable',
      'does-not-settle',
      'in-trouble',
      'in-error',
      'cannot-start',
      'dropped-rule',
      'not-checked',
      'one-node-only',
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
    guests: z.array(guestNoteSchema).describe('What holds for each guest, for the first 200.'),
    cures: guestNoteSchema.shape.cures,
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
